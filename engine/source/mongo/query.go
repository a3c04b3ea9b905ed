package mongo

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// query is a checked source.Query.
type query struct {
	source.Query
	source *Source
	rules  rules
	// columns are those of Columns, then one for each of Spans, then those of KeyColumns.
	columns []plan.SourceColumn
	// gathers is set if the table has a column for the remaining fields.
	gathers bool
	// conditions must all hold. They may let through more than Spans and Keys do.
	conditions []any
	filter     bson.Raw
	keys       map[string]bool
	projection bson.D
	// byID is set if documents can be ordered and told apart by their ids.
	byID bool
}

func (s *Source) prepare(asked source.Query) (*query, error) {
	q := &query{Query: asked, source: s, rules: s.rulesFor(asked.Table)}
	for _, name := range asked.Hidden {
		if !q.rules.hides(name) {
			q.rules.job.Exclude = append(slices.Clip(q.rules.job.Exclude), name)
		}
	}
	names := slices.Clone(asked.Columns)
	for _, span := range asked.Spans {
		names = append(names, span.Column)
	}
	if len(asked.Keys) > 0 {
		names = append(names, asked.KeyColumns...)
	}
	for _, name := range names {
		column, err := q.column(name)
		if err != nil {
			return nil, err
		}
		q.columns = append(q.columns, column)
	}
	q.gathers = slices.ContainsFunc(q.Table.Columns, isRemaining)
	q.project()
	q.addSpans()
	q.addKeys()
	return q, q.addFilter()
}

func isRemaining(column plan.SourceColumn) bool { return column.Type == typeRemaining }

func (q *query) column(name string) (plan.SourceColumn, error) {
	column, ok := q.Table.Column(name)
	if !ok {
		return column, fault.New(fault.Invalid, "%s has no column named %s.", q.Table.Name, name)
	}
	if isRemaining(column) {
		return column, nil
	}
	return column, q.rules.allow(column.Name)
}

// allow refuses a hidden path.
func (r rules) allow(path string) error {
	switch {
	case r.protects(path):
		return fault.New(fault.Invalid, "The column %s is protected on this connection, so it cannot be read.", path)
	case r.cannotTrace(path):
		return fault.New(fault.Invalid, "The column %s cannot be read, since MaxSync cannot tell whether it comes from a protected column.", path).
			WithFix("An admin can check it and list it under %s in the connection.", i18n.Setting("trust"))
	case r.hides(path):
		return fault.New(fault.Invalid, "The column %s is excluded, so it cannot be read.", path)
	}
	return nil
}

// project asks for just the paths that are read, where it can. A projection cannot both keep a path and leave out a part
// of it, nor keep fields that have yet to be seen; there it leaves out what is known to be hidden or unwanted.
func (q *query) project() {
	hidden := q.rules.spelledOut()
	var read, unread []string
	for _, column := range q.columns {
		if column.Type == typeIDTime {
			column.Name = idField
		}
		read = append(read, column.Name)
	}
	for _, column := range q.Table.Columns {
		switch {
		case column.Type == typeIDTime || isRemaining(column):
		case q.rules.hides(column.Name):
			hidden = append(hidden, column.Name)
		case column.Name != idField && !isBelow(column.Name, idField):
			unread = append(unread, column.Name)
		}
	}
	partOfID := func(path string) bool { return path == idField || isBelow(path, idField) }
	if q.byID = !q.Table.View && !q.rules.hides(idField) && !slices.ContainsFunc(hidden, partOfID); q.byID {
		read = append(read, idField)
	}
	readSet, readsRest := setOf(read), slices.ContainsFunc(q.columns, isRemaining)
	if !readsRest && q.Found == nil && len(read) > 0 && !slices.ContainsFunc(hidden, func(path string) bool { return hasAncestor(path, readSet) }) {
		if q.projection = projection(read, 1); !slices.ContainsFunc(read, partOfID) {
			q.projection = append(q.projection, bson.E{Key: idField, Value: 0})
		}
		return
	}
	unread = slices.DeleteFunc(unread, func(path string) bool {
		return readsRest || readSet[path] || hasAncestor(path, readSet) || slices.ContainsFunc(read, func(other string) bool { return isBelow(other, path) })
	})
	q.projection = projection(slices.Concat(hidden, unread), 0)
}

func (q *query) addFilter() (err error) {
	if q.filter, err = parseFilter(q.Where, q.source.connection.Zone()); err == nil && q.filter != nil {
		err = q.checkFilter("", q.filter)
		q.conditions = append(q.conditions, q.filter)
	}
	var problems fault.Fields
	problems.Include(filterField, err)
	return problems.Err()
}

// where returns the query's conditions, and some more, as one.
func (q *query) where(more ...any) any {
	switch all := slices.Concat(q.conditions, more); len(all) {
	case 0:
		return doc()
	case 1:
		return all[0]
	default:
		return doc("$and", all)
	}
}

func (q *query) log(format i18n.Format, args ...any) {
	if q.Log != nil {
		q.Log(i18n.New(format, args...))
	}
}
