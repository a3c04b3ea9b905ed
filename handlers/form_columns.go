package handlers

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// columnRow is one row in the job form's list of columns. Its form fields are named rows[ID].name and so on. The field "row"
// lists the IDs in their current order, and "drawn.rows" in their original order. An exclusion or mask that is not one column's
// exact name has no row, and stays in the fields source.exclude and source.mask.
type columnRow struct {
	spec.Column
	// Becomes is the column's type and unit as one choice.
	Becomes string    `json:"becomes"`
	Copy    bool      `json:"copy"`
	Mask    spec.Mask `json:"mask"`
	// Passive is true if something other than an exclusion leaves the column out, such as a protect rule. Its unticked box then
	// adds nothing to source.exclude.
	Passive bool `json:"passive"`
}

// encodeColumns returns the form values that show which of a table's columns a source copies and masks. saved supplies the job's
// column decisions, and is zero if the table is new to the job.
func encodeColumns(saved models.Job, source spec.Source, table plan.SourceTable) url.Values {
	values := url.Values{"listed": {strconv.FormatBool(len(source.Columns) > 0)}}
	rules := spec.Source{Exclude: slices.Clone(source.Exclude), Mask: maps.Clone(source.Mask)}
	taken := map[string]bool{}
	for _, row := range columnRows(saved, source, table) {
		if ruleShownInRow(source, row.Name) {
			rules.Exclude = slices.DeleteFunc(rules.Exclude, func(pattern string) bool { return pattern == row.Name })
			delete(rules.Mask, row.Name)
		}
		id := rowID(row.Name, taken)
		values.Add("row", id)
		for name, value := range encodeForm(row) {
			values["rows["+id+"]."+name] = value
		}
	}
	values.Set("drawn.rows", strings.Join(values["row"], " "))
	encoded := encodeForm(rules)
	values["source.exclude"], values["source.mask"] = encoded["exclude"], encoded["mask"]
	return values
}

var plainName = regexp.MustCompile(`^\w+$`)

// rowID returns a unique ID for a column's row. The ID comes from the column's name, so that input which the browser restores
// goes to the right column even after columns were added, dropped or moved. taken is needed because a job may list a column
// twice.
func rowID(column string, taken map[string]bool) string {
	id := column
	if !plainName.MatchString(id) {
		id = fmt.Sprintf("%.6x-", sha256.Sum256([]byte(column)))
	}
	for taken[id] {
		id += "-"
	}
	taken[id] = true
	return id
}

// ruleShownInRow reports whether a rule with a column's exact name is shown in that column's row. A rule that has exceptions is shown in
// the list of exclude and mask rules instead.
func ruleShownInRow(source spec.Source, column string) bool { return source.Except[column] == nil }

func columnRows(saved models.Job, source spec.Source, table plan.SourceTable) []columnRow {
	var rows []columnRow
	listed := map[string]bool{}
	add := func(column spec.Column, wanted bool) {
		found, _ := table.Column(column.Name)
		listed[found.Name] = true
		var excluded bool
		var mask spec.Mask
		if ruleShownInRow(source, column.Name) {
			excluded, mask = slices.Contains(source.Exclude, column.Name), source.Mask[column.Name]
		}
		copied := wanted && !excluded && !found.Protected && !found.Untraced
		passive := !excluded && (!wanted || found.Protected)
		rows = append(rows, columnRow{Column: column, Becomes: views.Becomes(column), Copy: copied, Mask: mask, Passive: passive})
	}
	for _, column := range source.Columns {
		add(column, true)
	}
	for _, column := range table.Columns {
		if !listed[column.Name] {
			add(spec.Column{Name: column.Name}, source.Computed[column.Name] != "" || copiesUnlisted(saved, source, column.Name))
		}
	}
	return rows
}

// decodeColumns applies the posted column rows to a source whose other fields are already decoded. earlier is the saved
// source.exclude, whose order is kept. It returns the row ID of each entry of source.Columns.
func decodeColumns(values url.Values, source *spec.Source, earlier []string, byPosition bool) ([]string, error) {
	if !values.Has("row") {
		return nil, nil
	}
	var ids []string
	rules, table := slices.Clone(source.Exclude), source.Tables()[0].Table
	source.Columns, source.Exclude, source.Mask = nil, slices.Clone(rules), maps.Clone(source.Mask)
	needsList, last := values.Get("listed") == "true", -1
	drawn := strings.Fields(values.Get("drawn.rows"))
	for _, id := range values["row"] {
		row := decodeRow(values, id)
		rule := row.Name
		if !ruleShownInRow(*source, row.Name) {
			rule = table + "." + row.Name
		}
		if row.Mask != "" {
			if source.Mask == nil {
				source.Mask = map[string]spec.Mask{}
			}
			source.Mask[rule] = row.Mask
		}
		if !row.Copy && !row.Passive && !slices.Contains(source.Exclude, rule) {
			source.Exclude = append(source.Exclude, rule)
		}
		// When columns are matched to the target by position, an excluded column must keep its place in the list.
		keepsPlace := byPosition && (!row.Passive || values.Get("listed") != "true")
		excludedByRule := policy.For(spec.Source{Table: table, Exclude: rules, Except: source.Except}).Of(row.Name).Excluded
		copied := row.Copy && !excludedByRule
		if copied || keepsPlace {
			position := rank(drawn, id)
			newlyTicked := row.Passive && row.Copy
			needsList = needsList || newlyTicked || position < last || row.Column != spec.Column{Name: row.Name}
			source.Columns, ids, last = append(source.Columns, row.Column), append(ids, id), position
		}
	}
	slices.SortStableFunc(source.Exclude, func(a, b string) int { return rank(earlier, a) - rank(earlier, b) })
	source.Except = maps.Clone(source.Except)
	maps.DeleteFunc(source.Except, func(rule string, _ spec.ColumnPatterns) bool {
		return source.Mask[rule] == "" && !slices.Contains(source.Exclude, rule)
	})
	if len(source.Columns) == 0 {
		return nil, fault.At("source.columns", "Tick at least one column.")
	}
	if !needsList {
		source.Columns = nil
	}
	return ids, nil
}

func decodeRow(values url.Values, id string) columnRow {
	get := func(name string) string {
		posted := append([]string{""}, values["rows["+id+"]."+name]...)
		return posted[len(posted)-1]
	}
	row := columnRow{Copy: get("copy") == "true", Passive: get("passive") == "true", Mask: spec.Mask(get("mask"))}
	row.Name, row.Join, row.Optional = get("name"), get("join"), get("optional") == "true"
	row.Type, row.Unit = views.ParseBecomes(get("becomes"))
	if as := lines([]string{get("as")}); len(as) > 0 {
		row.As = as[0]
	}
	return row
}

func rank(order []string, entry string) int {
	if i := slices.Index(order, entry); i >= 0 {
		return i
	}
	return len(order)
}

// atRows moves each error at source.columns[N] to the form row that produced that entry.
func atRows(err error, ids []string) error {
	if err == nil || len(fault.From(err).Fields) == 0 {
		return err
	}
	fields := fault.Fields(slices.Clone(fault.From(err).Fields))
	for i, field := range fields {
		var n int
		if _, err := fmt.Sscanf(field.Path, "source.columns[%d]", &n); err == nil && n < len(ids) {
			fields[i].Path = "rows[" + ids[n] + "].as"
		}
	}
	return fields.Err()
}
