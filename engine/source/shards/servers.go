package shards

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/constants"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Server is an open source, by its connection's name.
type Server struct {
	Name string
	source.Source
}

// Servers combines several connections that hold shards into one source. A table is read from the connection in its name, or by
// default from the first.
type Servers []Server

var (
	_ source.Selector = Servers{}
	_ source.Pooled   = Servers{}
)

// On returns the source that a table, or a database, is on.
func On(from source.Source, name spec.TableName) source.Source {
	if servers, ok := from.(Servers); ok {
		return servers.on(name).Source
	}
	return from
}

func (s Servers) on(name spec.TableName) Server {
	return s[max(slices.IndexFunc(s, func(server Server) bool { return strings.EqualFold(server.Name, name.Connection) }), 0)]
}

// blame adds the connection's name to a fault's message, unless the fault is about a field of the job.
func (s Server) blame(err error) error {
	problem, ok := errors.AsType[*fault.Error](err)
	if !ok || len(problem.Fields) > 0 {
		return err
	}
	named := *problem
	named.Message = i18n.New("%s: %s", s.Name, problem.Message)
	return &named
}

// Tables implements source.Source.
func (s Servers) Tables(ctx context.Context, database string) ([]plan.SourceTable, error) {
	return s[0].Tables(ctx, database)
}

// Describe implements source.Source.
func (s Servers) Describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	return s.on(name).Describe(ctx, name)
}

// Now returns the earliest of the servers' clocks, so that it is in the past for every server.
func (s Servers) Now(ctx context.Context) (earliest time.Time, err error) {
	for _, server := range s {
		now, err := server.Now(ctx)
		if err != nil {
			return time.Time{}, server.blame(err)
		}
		if earliest.IsZero() || now.Before(earliest) {
			earliest = now
		}
	}
	return earliest, nil
}

// Explain implements source.Source.
func (s Servers) Explain(ctx context.Context, query source.Query) (source.Explanation, error) {
	return s.on(query.Table.Name).Explain(ctx, query)
}

// Split implements source.Source.
func (s Servers) Split(ctx context.Context, query source.Query, readers int) ([]source.Range, error) {
	return s.on(query.Table.Name).Split(ctx, query, readers)
}

// Read implements source.Source.
func (s Servers) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	return s.on(query.Table.Name).Read(ctx, query, part, emit)
}

// Sample implements source.Source.
func (s Servers) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	return s.on(query.Table.Name).Sample(ctx, query, limit)
}

// CloseIdle implements source.Pooled.
func (s Servers) CloseIdle() {
	for _, server := range s {
		if pooled, ok := server.Source.(source.Pooled); ok {
			pooled.CloseIdle()
		}
	}
}

// Close implements source.Source.
func (s Servers) Close() (err error) {
	for _, server := range s {
		err = errors.Join(err, server.Close())
	}
	return err
}

// Select describes the shards on every server. It fails if any server fails.
func (s Servers) Select(ctx context.Context, selection source.Selection) (source.Source, plan.SourceTable, error) {
	all, tables, err := s.selectEach(ctx, selection)
	if err == nil && tables[0].Inferred && otherShape(tables) >= 0 {
		all, tables, err = s.selectEach(ctx, withFindings(selection, tables))
	}
	if err != nil {
		return nil, plan.SourceTable{}, err
	}
	if at := otherShape(tables); at >= 0 {
		return nil, tables[0], plan.ErrOtherShape(selection.Source, tables[at].Name, tables[0].Name)
	}
	// Each server's table has the shard column already.
	whole, err := plan.CombineShards(spec.Source{}, tables)
	return all, whole, err
}

// withFindings adds the columns that any server's sample has found to the selection, each with a kind that holds all servers'
// values. A second Select then gives every server the same columns.
func withFindings(selection source.Selection, tables []plan.SourceTable) source.Selection {
	var found []plan.SourceColumn
	kinds := map[string]plan.SourceKind{}
	for _, table := range tables {
		for _, column := range table.Columns {
			if column.Name == selection.ShardColumn || column.Name == selection.RemainingColumn {
				continue
			}
			// A column with no Type had no value in this server's sample.
			found = append(found, column)
			if column.Type != "" {
				kinds[column.Name] = widerKind(cmp.Or(kinds[column.Name], column.Kind), column.Kind)
			}
		}
	}
	var agreed []plan.LoadedColumn
	for _, column := range found {
		isLoaded := func(loaded plan.LoadedColumn) bool { return loaded.Source == column.Name }
		if kind := kinds[column.Name]; kind != "" && !slices.ContainsFunc(selection.Loaded, isLoaded) {
			agreed = append(agreed, plan.LoadedColumn{Source: column.Name, Kind: kind})
		}
	}
	selection.Known, selection.Loaded = slices.Concat(selection.Known, found), slices.Concat(selection.Loaded, agreed)
	return selection
}

func widerKind(a, b plan.SourceKind) plan.SourceKind {
	if b == plan.Integer {
		a, b = b, a
	}
	if a == b || (a == plan.Integer && (b == plan.Double || b == plan.Decimal)) {
		return b
	}
	return plan.Text
}

func otherShape(tables []plan.SourceTable) int {
	return slices.IndexFunc(tables, func(table plan.SourceTable) bool { return !plan.SameShape(tables[0], table) })
}

func (s Servers) selectEach(ctx context.Context, selection source.Selection) (multiServer, []plan.SourceTable, error) {
	all := multiServer{Servers: s}
	var tables []plan.SourceTable
	for _, server := range s {
		own := selection.TablesOn(server.Name)
		if len(own) == 0 {
			continue
		}
		selected, table, err := Select(ctx, server.Source, seenFrom(server.Name, selection))
		if err != nil {
			return all, nil, server.blame(err)
		}
		table.Name = own[0]
		all.parts, tables = append(all.parts, Server{server.Name, constants.Add(selected, table, nil)}), append(tables, table)
	}
	return all, tables, nil
}

// seenFrom rewrites a selection so that one server is its main connection. Other servers' shards stay listed, since a rule may
// name them.
func seenFrom(server string, selection source.Selection) source.Selection {
	if strings.EqualFold(server, selection.Connection) {
		return selection
	}
	selection.Shards = slices.Clone(selection.Shards)
	for i, shard := range selection.Shards {
		selection.Shards[i].Connection = selection.ConnectionOf(shard)
	}
	selection.Connection = server
	return selection
}

// Select describes the job's tables that are on one source, whether or not that source is a source.Selector.
func Select(ctx context.Context, from source.Source, selection source.Selection) (source.Source, plan.SourceTable, error) {
	if selector, ok := from.(source.Selector); ok {
		return selector.Select(ctx, selection)
	}
	return Open(ctx, from, selection.Source)
}

// multiServer reads the shards on several servers as one table.
type multiServer struct {
	Servers
	// parts holds the result of Select for each server that has shards.
	parts Servers
}

func (s multiServer) Now(ctx context.Context) (time.Time, error) { return s.parts.Now(ctx) }

func (s multiServer) Explain(ctx context.Context, query source.Query) (whole source.Explanation, err error) {
	for i, server := range s.parts {
		explanation, err := server.Explain(ctx, query)
		if err != nil {
			return whole, server.blame(err)
		}
		if i == 0 {
			whole = explanation
		} else {
			whole.Rows += explanation.Rows
		}
	}
	return whole, nil
}

// Split interleaves the servers' ranges, so that the readers' load is spread over all servers.
func (s multiServer) Split(ctx context.Context, query source.Query, readers int) ([]source.Range, error) {
	var turns [][]source.Range
	for i, server := range s.parts {
		ranges, err := server.Split(ctx, query, max(readers/len(s.parts), 1))
		if err != nil {
			return nil, server.blame(err)
		}
		for turn, part := range ranges {
			if turn == len(turns) {
				turns = append(turns, nil)
			}
			turns[turn] = append(turns[turn], source.Range{Bounds: strconv.Itoa(i) + ":" + part.Bounds, Rows: part.Rows})
		}
	}
	return slices.Concat(turns...), nil
}

func (s multiServer) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	only, bounds, isPart := strings.Cut(part.Bounds, ":")
	for i, server := range s.parts {
		if isPart && only != strconv.Itoa(i) {
			continue
		}
		var emitErr error
		err := server.Read(ctx, query, source.Range{Bounds: bounds}, func(row []any) error {
			emitErr = emit(row)
			return emitErr
		})
		if emitErr != nil {
			return emitErr
		} else if err != nil {
			return server.blame(err)
		}
	}
	return nil
}

func (s multiServer) Sample(ctx context.Context, query source.Query, limit int) (sample [][]any, err error) {
	for i, server := range s.parts {
		share := (limit - len(sample)) / (len(s.parts) - i)
		if share == 0 {
			continue
		}
		rows, err := server.Sample(ctx, query, share)
		if err != nil {
			return nil, server.blame(err)
		}
		sample = append(sample, rows...)
	}
	return sample, nil
}
