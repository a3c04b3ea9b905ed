package mongo

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// query is a source.Query that has been validated and translated for MongoDB.
type query struct {
	source.Query
	source *Source
	rules  rules
	// columns are those of Columns, then one for each of Spans, then those of KeyColumns.
	columns []plan.SourceColumn
	// hasRemaining is set if the table has a column for the remaining fields.
	hasRemaining bool
	// conditions are sent to the server, joined by $and. They may match more documents than Spans and Keys select.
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
	q.hasRemaining = slices.ContainsFunc(q.Table.Columns, isRemaining)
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

// allow returns an error if a path is protected or excluded, or if it cannot be traced through a view.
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

// project builds the query's projection. It lists only the wanted paths if it can. It lists the unwanted paths instead if new
// fields must be discovered, or if part of a wanted path is excluded, since a projection cannot mix the two.
func (q *query) project() {
	hidden := q.rules.literalPaths()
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
	q.byID = !q.Table.View && !q.rules.hides(idField) && !slices.ContainsFunc(hidden, partOfID)
	if q.byID {
		read = append(read, idField)
	}
	readSet, readsRest := setOf(read), slices.ContainsFunc(q.columns, isRemaining)
	hidesPartOfRead := slices.ContainsFunc(hidden, func(path string) bool { return hasAncestor(path, readSet) })
	if !readsRest && q.Found == nil && len(read) > 0 && !hidesPartOfRead {
		q.projection = projection(read, 1)
		if !slices.ContainsFunc(read, partOfID) {
			q.projection = append(q.projection, bson.E{Key: idField, Value: 0})
		}
		return
	}
	unread = slices.DeleteFunc(unread, func(path string) bool {
		isAboveRead := slices.ContainsFunc(read, func(other string) bool { return isBelow(other, path) })
		return readsRest || readSet[path] || hasAncestor(path, readSet) || isAboveRead
	})
	q.projection = projection(slices.Concat(hidden, unread), 0)
}

func (q *query) addFilter() (err error) {
	q.filter, err = parseFilter(q.Where, q.source.connection.Zone())
	if err == nil && q.filter != nil {
		err = q.checkFilter("", q.filter)
		q.conditions = append(q.conditions, q.filter)
	}
	var problems fault.Fields
	problems.Include(filterField, err)
	return problems.Err()
}

// where joins the query's conditions and any extra ones into one filter.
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
