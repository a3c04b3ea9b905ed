package plan

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// Proposal is the suggested sync mode, key and time columns for a table, inferred from its column names and sampled values.
type Proposal struct {
	// Mode is merge or replace. Window is never proposed, because only a person can know that rows are never updated.
	Mode    spec.Mode       `json:"mode"`
	Key     []string        `json:"key,omitempty"`
	Created spec.TimeColumn `json:"created,omitzero"`
	Updated spec.TimeColumn `json:"updated,omitzero"`
	// Logged is set if the table looks like an append-only log. It is the time column with which the form offers mode window.
	Logged spec.TimeColumn `json:"logged,omitzero"`
	Reason i18n.Text       `json:"reason"`
	// Doubtful is set if a person should look before the job runs.
	Doubtful bool `json:"doubtful,omitempty"`
	// TimeColumns lists every column that holds times, for a form to offer.
	TimeColumns []TimeCandidate `json:"time_columns,omitempty"`
}

// TimeCandidate is a column that holds times, with a real value and the date that it stands for in the job's zone.
type TimeCandidate struct {
	spec.TimeColumn
	Sample     string `json:"sample,omitempty"`
	SampleDate string `json:"sample_date,omitempty"`
}

// UnmarshalJSON overrides the method of the embedded TimeColumn, which would reject the keys sample and sample_date.
func (c *TimeCandidate) UnmarshalJSON(data []byte) error {
	var keys map[string]string
	err := json.Unmarshal(data, &keys)
	*c = TimeCandidate{spec.TimeColumn{Column: keys["column"], Unit: spec.Unit(keys["unit"])}, keys["sample"], keys["sample_date"]}
	return err
}

// role recognizes a creation time or update time column by its comment, or by its name without case and underscores.
type role struct{ name, comment, loose *regexp.Regexp }

func newRole(verbs, letters, chinese string) role {
	const (
		prefix = `(gmt|sys|db|row|record|data|f|dt|date|time|ts|last|latest)*`
		suffix = `(at|on|time|tm|date|day|datetime|timestamp|stamp|ts|dt|utc|unix|epoch|ms|millis|us|micros|sec|secs|s|str|text)`
	)
	return role{
		name:    regexp.MustCompile(`^` + prefix + `((` + verbs + `)` + suffix + `*|(` + letters + `)(time|date))$`),
		comment: regexp.MustCompile(`^(记录|数据|最后|最近|最新|一次)*(` + chinese + `)(时间|日期)`),
		loose:   regexp.MustCompile(`(` + verbs + `)` + suffix + `+$`),
	}
}

var (
	createdRole = newRole(`create|created|creation|add|added|insert|inserted|reg|register|registered|made`, `c`, `创建|添加|新增|插入|注册|入库`)
	updatedRole = newRole(`update|updated|modify|modified|change|changed|edit|edited|upd`, `u|m|up`, `更新|修改|变更`)
	timeWords   = regexp.MustCompile(`(?i)time|date|day|stamp|_(at|on|ts|dt)$|时间|日期`)
	// idName matches order_id, orderId and the like, whose values are often of the same size as unix times.
	idName = regexp.MustCompile(`(?i:(^|_)(id|no|sn))$|[a-z](Id|ID|No)$`)
)

// score rates how likely a column is to have the role: 3 if its name matches, 2 if its comment matches, 1 if only the end of its
// name matches (order_create_time), and otherwise 0.
func (r role) score(column SourceColumn) int {
	name := strings.NewReplacer("_", "", " ", "", "-", "").Replace(strings.ToLower(column.Name))
	switch {
	case r.name.MatchString(name):
		return 3
	case r.comment.MatchString(column.Comment) || r.comment.MatchString(name):
		return 2
	case r.loose.MatchString(name):
		return 1
	}
	return 0
}

func updatedScore(column SourceColumn) int {
	if column.AutoUpdated {
		return 4
	}
	return updatedRole.score(column)
}

// WorthSampling lists the possible time columns, whose values Propose needs. It leaves out hidden and masked columns.
func WorthSampling(source spec.Source, table SourceTable) []SourceColumn {
	return slices.DeleteFunc(slices.Clone(table.Columns), func(column SourceColumn) bool {
		hasTimeWord := timeWords.MatchString(column.Name) || timeWords.MatchString(column.Comment)
		hasTimeName := hasTimeWord || createdRole.score(column)+updatedScore(column) > 0
		isNamedTime := hasTimeName && column.Kind.CanHoldTime()
		mayBeUnixTime := column.Kind == Integer && !slices.Contains(table.Key, column.Name) && !idName.MatchString(column.Name)
		likely := column.Kind.IsTime() || mayBeUnixTime || isNamedTime
		return !likely || IsHidden(source, column) || MaskOf(source, column.Name) != ""
	})
}

// Propose suggests how to sync a table. rows are sample rows that hold the columns from WorthSampling, in that order.
func Propose(source spec.Source, table SourceTable, rows [][]any, zone *time.Location) Proposal {
	proposal := Proposal{Mode: spec.Replace, Key: table.Key}
	var bestCreated, bestUpdated int
	for i, column := range WorthSampling(source, table) {
		candidate, ok := timeCandidate(column, rows, i, zone)
		if !ok {
			continue
		}
		proposal.TimeColumns = append(proposal.TimeColumns, candidate)
		if score := updatedScore(column); score > bestUpdated {
			proposal.Updated, bestUpdated = candidate.TimeColumn, score
		}
		if score := createdRole.score(column); score > bestCreated && !column.AutoUpdated {
			proposal.Created, bestCreated = candidate.TimeColumn, score
		}
	}
	unusable := UnusableKeyColumn(source, table, table.Key)
	if bestUpdated == 0 {
		proposal.Logged = loggedAt(table, proposal)
	}
	switch {
	case proposal.Logged.Column != "" && unusable == "":
		proposal.Doubtful = true
		proposal.Reason = i18n.New("It looks like a log, and is copied whole for now. If its rows are only ever added, each run need only load the new ones, by %s.", proposal.Logged.Column)
	case len(table.Key) == 0:
		proposal.Reason, proposal.Doubtful = i18n.New("It has no key to tell its rows apart, so it is copied whole."), !table.View
	case unusable != "":
		proposal.Key, proposal.Doubtful = nil, true
		proposal.Reason = i18n.New("Its key column %s is excluded, cut by a mask or not exact, so it is copied whole.", unusable)
	case bestUpdated == 0:
		proposal.Reason, proposal.Doubtful = i18n.New("No column tells when a row last changed, so it is copied whole."), table.Rows > largeTable
	case bestUpdated == 1:
		proposal.Reason, proposal.Doubtful = i18n.New("%s may tell when only a part of a row changed, so it is copied whole.", proposal.Updated.Column), true
	default:
		proposal.Mode = spec.Merge
		proposal.Reason = i18n.New("It has a key, and %s looks like an update time, so its rows are compared and only changes are merged.", proposal.Updated.Column)
	}
	return proposal
}

var (
	logName    = regexp.MustCompile(`(?i)(^|_)(logs?|history|histories|hist|events?|audits?|journal|trail)(_?\d+)?$`)
	logComment = regexp.MustCompile(`(日志|流水|历史|历史记录)表?$`)
)

// loggedAt returns the column that holds each row's creation time, if the table's name or comment suggests that it is a log.
func loggedAt(table SourceTable, proposal Proposal) spec.TimeColumn {
	switch {
	case !logName.MatchString(table.Name.Table) && !logComment.MatchString(table.Comment):
		return spec.TimeColumn{}
	case proposal.Created.Column == "" && len(proposal.TimeColumns) > 0:
		return proposal.TimeColumns[0].TimeColumn
	}
	return proposal.Created
}

// largeTable is the row count above which a proposal of a full copy is flagged for a person to review.
const largeTable = 10_000_000

// UnusableKeyColumn returns the first key column that cannot identify rows because it is not copied, is partly masked, or is
// floating-point. It returns "" if all are usable.
func UnusableKeyColumn(source spec.Source, table SourceTable, key []string) string {
	for _, name := range key {
		column, _ := table.Column(name)
		mask := MaskOf(source, name)
		listed := len(source.Columns) == 0 || listsColumn(source, name)
		isPartlyMasked := mask != "" && mask != spec.Hash
		if !listed || IsHidden(source, column) || isPartlyMasked || column.Kind == Float || column.Kind == Double {
			return name
		}
	}
	return ""
}

// timeCandidate reports whether a column's sampled values are times, and detects their unit. A column with no values is accepted if
// its name suggests a time; the first run that finds values then detects the unit.
func timeCandidate(column SourceColumn, rows [][]any, at int, zone *time.Location) (TimeCandidate, bool) {
	tally := NewUnitTally(NewTimeField(column, "", zone))
	for _, row := range rows {
		tally.Add(row[at])
	}
	candidate := TimeCandidate{TimeColumn: spec.TimeColumn{Column: column.Name, Unit: tally.Other()}}
	if !column.Kind.IsTime() && candidate.Unit == "" {
		return candidate, tally.Blank() && createdRole.score(column)+updatedScore(column) > 0
	}
	field := NewTimeField(column, candidate.Unit, zone)
	for _, row := range rows {
		if _, ok := field.Seconds(row[at]); ok {
			candidate.Sample, candidate.SampleDate = field.Show(row[at])
		}
	}
	return candidate, true
}
