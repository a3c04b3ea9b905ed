package mongo

import (
	"context"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/shards"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// How many random documents are sampled to find a collection's columns: for one job, and for each collection in a listing.
const (
	thoroughSample = 1000
	quickSample    = 100
)

type listing struct {
	Name string
	// Type is collection, view or timeseries.
	Type    string
	Options definition
}

func (l listing) table(name spec.TableName) plan.SourceTable {
	return plan.SourceTable{Name: name, View: l.Type != "collection", Inferred: true}
}

// Values for the onlyNames argument of listCollections. View definitions need permission to list the whole database.
const (
	namesOnly       = true
	withDefinitions = false
)

// list returns the collections that the user has some permission on: the named collection, or with no name all in the database.
func (s *Source) list(ctx context.Context, name spec.TableName) ([]listing, error) {
	if name.Table == "" {
		return s.listCollections(ctx, name.Database, doc(), namesOnly)
	}
	return s.listCollections(ctx, name.Database, doc("name", name.Table), namesOnly)
}

func (s *Source) listCollections(ctx context.Context, databaseName string, filter bson.D, onlyNames bool) ([]listing, error) {
	database, err := s.database(databaseName)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.ReplyTimeout)
	defer cancel()
	cursor, err := database.ListCollections(ctx, filter, options.ListCollections().SetNameOnly(onlyNames).SetAuthorizedCollections(true))
	if err != nil {
		return nil, err
	}
	var listed []listing
	err = cursor.All(ctx, &listed)
	// Never offer system collections. They hold users' credentials, among other things.
	listed = slices.DeleteFunc(listed, func(one listing) bool { return strings.HasPrefix(one.Name, "system.") })
	slices.SortFunc(listed, func(a, b listing) int { return strings.Compare(a.Name, b.Name) })
	return listed, err
}

// Names implements source.Lister.
func (s *Source) Names(ctx context.Context, database string) ([]spec.TableName, error) {
	listed, err := s.list(ctx, spec.TableName{Database: database})
	names := make([]spec.TableName, len(listed))
	for i, one := range listed {
		names[i] = spec.TableName{Database: database, Table: one.Name}
	}
	return names, s.explain(ctx, err, spec.TableName{Database: database})
}

// Tables implements source.Source. Finding columns needs a sample of each collection, so sampling stops after ListingTime. A
// collection that was not sampled in time, or that the user may not read, is listed with no columns.
func (s *Source) Tables(ctx context.Context, database string) ([]plan.SourceTable, error) {
	listed, err := s.list(ctx, spec.TableName{Database: database})
	if err != nil {
		return nil, s.explain(ctx, err, spec.TableName{Database: database})
	}
	tables := make([]plan.SourceTable, len(listed))
	for i, one := range listed {
		tables[i] = one.table(spec.TableName{Database: database, Table: one.Name})
	}
	withViews, err := s.withViews(ctx, tables)
	if err != nil {
		return nil, s.explain(ctx, err, spec.TableName{Database: database})
	}
	sampling, cancel := context.WithTimeout(ctx, s.ListingTime)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(s.connection.MaxConnections)
	for i, table := range tables {
		group.Go(func() error {
			if sampling.Err() != nil {
				return nil
			}
			described, err := withViews.describeListed(sampling, table)
			if err == nil {
				tables[i] = described
			}
			if serverCode(err) != 0 || sampling.Err() != nil {
				return ctx.Err()
			}
			return s.explain(ctx, err, table.Name)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return tables, ctx.Err()
}

func (s *Source) describeListed(ctx context.Context, table plan.SourceTable) (plan.SourceTable, error) {
	seen := newProfile(s, s.rulesFor(table))
	seen.outline, seen.room = &outline{}, maxOutlineNames
	described, err := s.describe(ctx, seen, []plan.SourceTable{table}, quickSample, 0)
	if err != nil {
		return table, err
	}
	table = described[0]
	table.Inner = seen.outline.beyond(table.Columns, seen.rules)
	return table, nil
}

// Describe implements source.Source.
func (s *Source) Describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	_, tables, err := s.describeNamed(ctx, []spec.TableName{name})
	if err != nil {
		return plan.SourceTable{}, err
	}
	return tables[0], nil
}

// Select implements source.Selector.
func (s *Source) Select(ctx context.Context, selection source.Selection) (source.Source, plan.SourceTable, error) {
	if len(selection.Computed) > 0 {
		return nil, plan.SourceTable{}, fault.At("source.computed", "A MongoDB source has no computed columns. Leave this out.")
	}
	forJob := *s
	forJob.job = selection
	bound, tables, err := forJob.describeNamed(ctx, selection.TablesOn(selection.Connection))
	if fault.Is(err, fault.NotFound) {
		var problems fault.Fields
		problems.Include("source.table", err)
		err = problems.Err()
	}
	if err != nil {
		return nil, plan.SourceTable{}, err
	}
	for _, table := range tables {
		if err := plan.CheckRulesFollowed(selection.Source, table); err != nil {
			return nil, plan.SourceTable{}, err
		}
	}
	return shards.Open(ctx, described{Source: bound, tables: tables}, selection.Source)
}

// described is a source that returns ready descriptions of a job's collections. They were sampled together, so that all shards
// have the same columns.
type described struct {
	source.Source
	tables []plan.SourceTable
}

// Describe implements source.Source.
func (d described) Describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	if at := slices.IndexFunc(d.tables, func(table plan.SourceTable) bool { return table.Name == name }); at >= 0 {
		return d.tables[at], nil
	}
	return d.Source.Describe(ctx, name)
}

// describeNamed describes some collections together. It also returns a copy of the source with their views' definitions loaded.
func (s *Source) describeNamed(ctx context.Context, names []spec.TableName) (*Source, []plan.SourceTable, error) {
	const searchTime = 3 * time.Second
	var tables []plan.SourceTable
	for _, name := range names {
		listed, err := s.list(ctx, name)
		if err == nil && (len(listed) == 0 || name.Table == "") {
			err = s.whyUnlisted(ctx, name)
		}
		if err != nil {
			return nil, nil, s.explain(ctx, err, name)
		}
		tables = append(tables, listed[0].table(name))
	}
	withViews, err := s.withViews(ctx, tables)
	if err == nil {
		seen, sampleSize := newProfile(withViews, withViews.rulesFor(tables...)), max(thoroughSample/int64(len(names)), quickSample)
		tables, err = withViews.describe(ctx, seen, tables, sampleSize, searchTime)
	}
	return withViews, tables, s.explain(ctx, err, names[0])
}

// whyUnlisted returns the error for a collection missing from the list: either it does not exist, or the user may not see it.
func (s *Source) whyUnlisted(ctx context.Context, name spec.TableName) error {
	if err := s.tryReading(ctx, name); serverCode(err) == codeUnauthorized {
		return err
	}
	return errNoCollection(name)
}

// tryReading checks the user's permission with a find that returns no documents. The server checks permission before it checks
// that the collection exists.
func (s *Source) tryReading(ctx context.Context, name spec.TableName) error {
	_, err := s.command(ctx, name.Database, doc("find", name.Table, "batchSize", 0, "singleBatch", true))
	return err
}

// describe fills in the sizes and indexes of some collections, and gives them all the same columns.
func (s *Source) describe(
	ctx context.Context, seen *profile, tables []plan.SourceTable, sample int64, searchTime time.Duration,
) ([]plan.SourceTable, error) {
	for i := range tables {
		if err := s.measure(ctx, &tables[i]); err != nil {
			return nil, err
		}
		if err := seen.sample(ctx, tables[i], sample); err != nil {
			return nil, err
		}
	}
	proposal := newProposal(seen, s.job)
	if searchTime > 0 {
		if err := seen.search(ctx, tables, proposal.untyped(), searchTime); err != nil {
			return nil, err
		}
	}
	columns, err := proposal.columns()
	for i := range tables {
		tables[i].Columns = columns
		if !tables[i].View && seen.idIsWhole() {
			tables[i].Key = []string{idField}
		}
	}
	return tables, err
}

// measure fills in a collection's row count, size and indexes. It leaves out whatever the user has no permission to see.
func (s *Source) measure(ctx context.Context, table *plan.SourceTable) error {
	if table.View {
		return nil
	}
	stats, err := s.command(ctx, table.Name.Database, doc("collStats", table.Name.Table))
	table.Rows, _ = stats.Lookup("count").AsInt64OK()
	table.Bytes, _ = stats.Lookup("size").AsInt64OK()
	if serverCode(err) != 0 {
		stats, err = s.command(ctx, table.Name.Database, doc("count", table.Name.Table))
		table.Rows, _ = stats.Lookup("n").AsInt64OK()
	}
	if err != nil {
		return err
	}
	reply, err := s.command(ctx, table.Name.Database, doc("listIndexes", table.Name.Table))
	if serverCode(err) != 0 {
		return nil
	} else if err != nil {
		return err
	}
	var indexes []struct {
		Name   string
		Key    bson.D
		Unique bool
	}
	err = reply.Lookup("cursor", "firstBatch").Unmarshal(&indexes)
	for _, listed := range indexes {
		index := plan.Index{Name: listed.Name, Unique: listed.Unique || listed.Name == idIndex}
		for _, part := range listed.Key {
			index.Columns = append(index.Columns, part.Key)
		}
		table.Indexes = append(table.Indexes, index)
	}
	return err
}

// documentsIn estimates how many of a collection's documents fit in a number of bytes. The result is between 1 and most.
func documentsIn(table plan.SourceTable, bytes, most int64) int64 {
	if table.Bytes == 0 {
		return most
	}
	return min(max(bytes/max(table.Bytes/max(table.Rows, 1), 1), 1), most)
}
