package publish

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/odpstest"
)

// bed is the target t (id, v, old, pt), of which the column old has no source. A row is written as "id v old pt", a
// staged row as "id v pt", and NULL as "-".
type bed struct {
	*testing.T
	project *odpstest.Project
	target  *Target
	table   plan.TargetTable
}

func valuesOf(row string) (values []value.Value) {
	for i, cell := range strings.Fields(row) {
		switch {
		case cell == "-":
			values = append(values, value.Null)
		case i == 0:
			values = append(values, value.Value{Int: int64(cell[0] - '0')})
		default:
			values = append(values, value.Value{Bytes: []byte(cell)})
		}
	}
	return values
}

func newBed(t *testing.T, project *odpstest.Project) bed {
	project.Exec(t, "DROP TABLE IF EXISTS t", "CREATE TABLE t (id BIGINT, v STRING, old STRING) PARTITIONED BY (pt STRING)",
		"INSERT INTO t PARTITION (pt) VALUES (1, 'a', 'x', 'p'), (2, 'b', 'y', 'p'), (NULL, 'n', NULL, 'p'), (3, 'c', 'z', 'q'), (9, 'i', NULL, 'r')")
	table, err := project.Client.Metadata.Table(t.Context(), "t")
	require.NoError(t, err)
	return bed{t, project, &Target{
		Client: project.Client, Name: "t", Pending: &Pending{}, Save: context.Context.Err, Log: report.Log{Observer: report.Silent},
		RetryDelay: time.Millisecond, PartitionsPerStatement: 1,
	}, table}
}

func (b bed) stage(m *Merge, packed string, rows, deleted []string) {
	m.Stage = &Stage{Name: scratchName("t"), Columns: b.table.Columns[:2], Packed: packed}
	for number, slice := range map[int][]string{0: rows, -1: deleted} {
		upload, err := b.target.OpenSlice(b.Context(), m.Stage, number)
		require.NoError(b, err)
		defer upload.Close()
		writer := upload.NewWriter()
		for _, row := range slice {
			values := valuesOf(row)
			require.NoError(b, writer.Write(m.Stage.Row(values[:2:2], values[2].Bytes)))
		}
		require.NoError(b, writer.Close())
		uploaded, err := upload.Finish(b.Context())
		require.NoError(b, err)
		require.NoError(b, upload.Commit(b.Context()))
		m.Rows += uploaded
	}
}

func (b bed) rows() string {
	var rows []string
	for _, row := range b.project.Query(b, "SELECT * FROM t") {
		rows = append(rows, strings.ReplaceAll(strings.Join(row, " "), odpstest.Null, "-"))
	}
	slices.Sort(rows)
	return strings.Join(rows, ", ")
}

func TestAMergeGivesTheSameRowsHoweverOftenItIsWritten(t *testing.T) {
	project, key := odpstest.New(t), []string{"id"}
	for name, c := range map[string]struct {
		merge         Merge
		packed        string
		rows, deleted []string
		want          string
	}{
		"rows are added, changed and deleted": {
			merge: Merge{Key: key, Partitions: []Rewrite{{Name: "p", After: 3}, {Name: "q"}}},
			rows:  []string{"1 A p", "4 d p"}, deleted: []string{"2 - p", "3 - q"},
			want: "- n - p, 1 A - p, 4 d - p, 9 i - r",
		},
		"a row that moves keeps the values with no source": {
			merge: Merge{
				Key: key, Carried: []string{"old"},
				Partitions: []Rewrite{{Name: "p", After: 2, MovedFrom: true}, {Name: "q", After: 2}},
			},
			rows: []string{"1 A q", "2 B p"}, deleted: []string{"1 - p"},
			want: "- n - p, 1 A x q, 2 B y p, 3 c z q, 9 i - r",
		},
		"the same key in another partition is another row": {
			merge: Merge{
				Key: key, Carried: []string{"old"},
				Partitions: []Rewrite{{Name: "p", After: 3}, {Name: "q", After: 2}},
			},
			rows: []string{"1 A q", "2 B p"},
			want: "- n - p, 1 A - q, 1 a x p, 2 B y p, 3 c z q, 9 i - r",
		},
		"a NULL key is deleted": {
			merge:   Merge{Key: key, DropsNullKeys: true, Partitions: []Rewrite{{Name: "p", After: 2}}},
			deleted: []string{"- - p"},
			want:    "1 a x p, 2 b y p, 3 c z q, 9 i - r",
		},
		"with no key, rows are added or replace a partition": {
			merge: Merge{Partitions: []Rewrite{
				{Name: "p", Before: 3, After: 1, Whole: true}, {Name: "q", Before: 1, After: 2}, {Name: "s", After: 1},
			}},
			rows: []string{"5 e p", "3 c q", "6 f s"},
			want: "3 c - q, 3 c z q, 5 e - p, 6 f - s, 9 i - r",
		},
		"the partition is packed with a number": {
			merge: Merge{Key: key, Partitions: []Rewrite{{Name: "p", After: 2}}}, packed: "id",
			rows: []string{"1 A p"}, deleted: []string{"2 - p"},
			want: "- n - p, 1 A - p, 3 c z q, 9 i - r",
		},
		"the partition is packed with text": {
			merge: Merge{Key: key, Partitions: []Rewrite{{Name: "p", After: 3}}}, packed: "v",
			rows: []string{"1 |=| p", "2 - p"},
			want: "- n - p, 1 |=| - p, 2 - - p, 3 c z q, 9 i - r",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, project)
			b.stage(&c.merge, c.packed, c.rows, c.deleted)
			for range 2 {
				require.NoError(t, b.target.Write(t.Context(), b.table, &c.merge))
			}
			counts, err := b.target.Finish(t.Context(), b.table, &c.merge)
			require.NoError(t, err)
			require.Equal(t, c.want, b.rows())
			_, err = b.target.Check(b.table, &c.merge, counts)
			require.NoError(t, err)
			_, err = project.Client.Metadata.Table(t.Context(), c.merge.Stage.Name)
			require.True(t, fault.Is(err, fault.NotFound), "the staging table is dropped")

			counts["p"]++
			_, err = b.target.Check(b.table, &c.merge, counts)
			require.ErrorContains(t, err, "but should hold")
		})
	}
}

func TestAChangedStagingTableIsNotWritten(t *testing.T) {
	b := newBed(t, odpstest.New(t))
	before, merge := b.rows(), &Merge{Key: []string{"id"}, Partitions: []Rewrite{{Name: "p", After: 2}}}
	b.stage(merge, "", []string{"1 A p"}, []string{"2 - p"})
	b.project.Exec(t, "TRUNCATE TABLE "+merge.Stage.Name+" PARTITION (maxsync_slice = '00000')")
	require.ErrorContains(t, b.target.Write(t.Context(), b.table, merge), "Someone changed the staging table")
	require.Equal(t, before, b.rows())
}

func TestRowsAreCountedWithOrWithoutDownloads(t *testing.T) {
	b := newBed(t, odpstest.New(t))
	for _, denied := range []bool{false, true} {
		if denied {
			b.project.Deny("Download", "t")
		}
		for name, want := range map[string]int64{"p": 3, "absent": 0} {
			rows, err := b.target.RowsIn(t.Context(), named(b.table, name))
			require.NoError(t, err)
			require.Equal(t, want, rows, name)
		}
	}
}
