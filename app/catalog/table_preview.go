package catalog

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/sheet"
)

// previewRows is how many rows a preview shows.
const previewRows = 100

// readable is a catalog table with its current columns and partitions, fetched so that an editor can read its rows.
type readable struct {
	models.CatalogTable
	shape plan.TargetTable
	// columns leaves out the lingering columns, which hold old values that the column rules now exclude or mask.
	columns    []plan.TargetColumn
	partitions []maxcompute.PartitionInfo
}

func (s Tables) readable(ctx context.Context, name string) (r readable, err error) {
	if r.CatalogTable, err = s.table(ctx, models.Editor, name); err != nil {
		return r, err
	}
	lineage, err := lineageOf(s.app.DB.Read(ctx), r.CatalogTable)
	if err != nil {
		return r, err
	}
	if r.shape, err = s.liveShape(ctx, r.CatalogTable); err != nil {
		return r, err
	}
	if err := checkNoLingering(s.app.DB.Read(ctx), r.Connection.Spec, r.shape.ViewText); err != nil {
		return r, err
	}
	r.columns = slices.DeleteFunc(slices.Clone(r.shape.Columns), func(column plan.TargetColumn) bool {
		return slices.ContainsFunc(lineage, func(job Lineage) bool { return slices.Contains(job.Lingering, column.Name) })
	})
	r.partitions, err = s.partitionsOf(ctx, r.CatalogTable, r.shape)
	return r, err
}

// NeedsQuery reports whether a table can be read only by SQL, because Tunnel cannot download it.
func NeedsQuery(shape plan.TargetTable) bool {
	return shape.View || shape.External || shape.Transactional
}

// pieces returns the partitions for which Tunnel must open a download. For an unpartitioned table it returns one nil partition.
func (r readable) pieces(selection Selection) ([]spec.Partition, error) {
	if len(r.shape.PartitionColumns) > 0 && !r.shape.View {
		return selection.pick(r.partitions)
	}
	if !selection.isAll() {
		return nil, fault.At("partition", "%s has no partitions.", r.Name)
	}
	return []spec.Partition{nil}, nil
}

// Preview is the first rows of a table, or of one partition.
type Preview struct {
	Rows
	Partition string `json:"partition,omitempty"`
	// Partitions names the table's last hundred partitions, in descending order.
	Partitions []string `json:"partitions,omitempty"`
}

// HasPreview reports whether a table can be previewed: Tunnel can read it, or it is a Delta table, which is previewed by a query.
func HasPreview(shape plan.TargetTable) bool { return !NeedsQuery(shape) || shape.IsDelta() }

// Preview returns the first rows of a partition, by default the last partition. It reads through Tunnel, which costs no SQL,
// except for a Delta table.
func (s Tables) Preview(ctx context.Context, name, partition string) (preview Preview, err error) {
	table, err := s.readable(ctx, name)
	if err != nil {
		return preview, err
	}
	if !HasPreview(table.shape) {
		return preview, fault.New(fault.Invalid, "Only SQL can read a view, or an external or transactional table.").WithFix("Run a query, or download it.")
	}
	var selection Selection
	if partition != "" {
		selection.Partitions = []string{partition}
	}
	pieces, err := table.pieces(selection)
	preview.Columns = table.columns
	if err != nil || len(pieces) == 0 {
		return preview, err
	}
	piece := pieces[len(pieces)-1]
	preview.Partition = piece.String()
	for _, info := range slices.Backward(table.partitions[max(len(table.partitions)-100, 0):]) {
		preview.Partitions = append(preview.Partitions, info.Partition.String())
	}
	what := table.describe([]spec.Partition{piece})
	if err := s.app.Record(s.app.DB.Write(ctx), app.AreaTable, fullName(table.CatalogTable), "Previewed %s.", what); err != nil {
		return preview, err
	}
	if table.shape.IsDelta() {
		preview.Rows, err = s.previewByQuery(ctx, table, piece)
		return preview, err
	}
	err = s.app.AskProject(ctx, *table.Connection, func(ctx context.Context, client *maxcompute.Client) error {
		if !client.Tunnel.ReserveDownloads(table.Name, 1) {
			return fault.New(fault.TooMany, "MaxCompute allows few downloads of one table in 5 minutes, and they are used up.").WithFix("Try again in a few minutes.")
		}
		download, err := client.Tunnel.OpenTable(ctx, table.Name, piece, plan.ColumnNames(table.columns)...)
		if err == nil {
			preview.Rows, err = readRows(ctx, download, table.Connection.Spec.Zone(), app.Query{Size: previewRows})
		}
		return err
	})
	return preview, err
}

// previewByQuery previews a Delta table with a SELECT. The result's Total counts only the rows that are shown.
func (s Tables) previewByQuery(ctx context.Context, table readable, piece spec.Partition) (Rows, error) {
	client, err := s.app.OpenProject(*table.Connection)
	if err != nil {
		return Rows{}, err
	}
	zone := table.Connection.Spec.Zone()
	sql := plan.SelectFirst(table.Name, plan.ColumnNames(table.columns), piece, previewRows)
	result, err := selectRows(ctx, client, sql, table.columns, zone)
	if err != nil {
		return Rows{}, err
	}
	return readRows(ctx, result, zone, app.Query{Size: previewRows})
}

func selectRows(
	ctx context.Context, client *maxcompute.Client, sql string, columns []plan.TargetColumn, zone *time.Location,
) (*maxcompute.Download, error) {
	instanceID, err := client.SQL.Exec(ctx, maxcompute.Statement{
		SQL: sql, Zone: zone.String(), FullScan: true, Repeatable: true, OldDecimal: plan.HasOldDecimal(columns),
	})
	if err != nil {
		return nil, err
	}
	return client.Results.Open(ctx, instanceID)
}

// describe names the partitions that are read, for the audit log.
func (r readable) describe(pieces []spec.Partition) string {
	switch {
	case len(pieces) == 0 || len(pieces[0]) == 0:
		return r.Name
	case len(pieces) == 1:
		return pieces[0].String()
	}
	return pieces[0].String() + " … " + pieces[len(pieces)-1].String()
}

// TableDownload selects the partitions and the file format of a download.
type TableDownload struct {
	Selection
	// Format defaults to csv.
	Format sheet.Format `form:"format"`
}

// Download prepares a file of a table's rows, with the partition columns last. It reads through Tunnel if MaxCompute's limit on
// download sessions allows one session for each partition. Otherwise it uses a single SELECT.
func (s Tables) Download(ctx context.Context, name string, wanted TableDownload) (*Export, error) {
	table, err := s.readable(ctx, name)
	if err != nil {
		return nil, err
	}
	pieces, err := table.pieces(wanted.Selection)
	if err != nil {
		return nil, err
	}
	columns := slices.Concat(table.columns, table.shape.PartitionColumns)
	export, err := newExport(table.fileName(pieces, wanted.Selection), wanted.Format, columns, *table.Connection)
	if err != nil {
		return nil, err
	}
	client, err := s.app.OpenProject(*table.Connection)
	if err != nil {
		return nil, err
	}
	err = s.app.Record(s.app.DB.Write(ctx), app.AreaTable, fullName(table.CatalogTable),
		"Downloaded %s as %s.", table.describe(pieces), export.format)
	if err != nil {
		return nil, err
	}
	if len(pieces) == 0 {
		return export, table.openByTunnel(ctx, client, pieces, export)
	}
	if NeedsQuery(table.shape) || !client.Tunnel.ReserveDownloads(table.Name, len(pieces)) {
		return export, table.openByQuery(ctx, client, wanted.Selection, pieces, export)
	}
	return export, table.openByTunnel(ctx, client, pieces, export)
}

func (r readable) fileName(pieces []spec.Partition, selection Selection) string {
	if selection.isAll() {
		return r.Name
	}
	first, last := pieces[0][0].Value, pieces[len(pieces)-1][0].Value
	return strings.Join(slices.Compact([]string{r.Name, first, last}), "_")
}

// openByTunnel sets export to read the partitions through Tunnel. It opens the first partition now, so that a refusal becomes an
// error page instead of a broken file.
func (r readable) openByTunnel(ctx context.Context, client *maxcompute.Client, pieces []spec.Partition, export *Export) (err error) {
	var download *maxcompute.Download
	open := func(piece spec.Partition) error {
		download, err = client.Tunnel.OpenTable(ctx, r.Name, piece, plan.ColumnNames(r.columns)...)
		return err
	}
	export.read = func(each func([]*string) error) error {
		for i, piece := range pieces {
			if i > 0 && open(piece) != nil {
				return err
			}
			if err := readText(ctx, download, export.zone, piece, each); err != nil {
				return err
			}
		}
		return nil
	}
	if len(pieces) == 0 {
		return nil
	}
	return open(pieces[0])
}

func (r readable) openByQuery(
	ctx context.Context, client *maxcompute.Client, selection Selection, pieces []spec.Partition, export *Export,
) error {
	var filter []spec.Partition
	if len(selection.Partitions) > 0 {
		filter = pieces
	} else if !selection.isAll() {
		for _, piece := range pieces {
			filter = append(filter, piece[:1])
		}
		filter = slices.CompactFunc(filter, slices.Equal)
	}
	sql := plan.SelectColumns(r.Name, plan.ColumnNames(export.columns), filter)
	result, err := selectRows(ctx, client, sql, export.columns, export.zone)
	if err != nil {
		return err
	}
	return export.fromResult(ctx, result)
}

// FirstQuery returns a sample SELECT of a table, for the query page to start with. The SELECT reads only the last partition, so
// it costs little.
func (s Tables) FirstQuery(ctx context.Context, name string) (QueryRequest, error) {
	table, err := s.readable(ctx, name)
	if err != nil {
		return QueryRequest{}, err
	}
	var last spec.Partition
	if len(table.partitions) > 0 {
		last = table.partitions[len(table.partitions)-1].Partition
	}
	return QueryRequest{Connection: table.Connection.Name, SQL: plan.SelectSample(table.Name, last)}, nil
}
