package mysql

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/maxsync/maxsync/engine/spec"
)

// LoggedColumn describes a column for the binlog's reader. Row events identify columns only by position.
type LoggedColumn struct {
	Name, Type, Charset string
}

// LoggedColumns returns all of a table's columns in order. The query blocks on an ALTER that is logged but not yet committed.
func (l *Log) LoggedColumns(ctx context.Context, name spec.TableName) ([]LoggedColumn, error) {
	rows, err := l.client.ask(ctx, statement{sql: "SHOW FULL COLUMNS FROM " + l.client.qualified(name)})
	var columns []LoggedColumn
	for _, row := range rows {
		charset, _, _ := strings.Cut(row.get("Collation"), "_")
		columns = append(columns, LoggedColumn{Name: row.get("Field"), Type: row.get("Type"), Charset: charset})
	}
	return columns, l.client.explain(ctx, err, name)
}

// Key returns the columns of a table's key.
func (l *Log) Key(ctx context.Context, name spec.TableName) ([]string, error) {
	shape, err := (&catalog{client: l.client, keysInUTF8: &sync.Map{}}).describe(ctx, name)
	return shape.Key, err
}

// Cascade is a foreign key by which a change to a parent row also changes child rows. The binlog shows only the parent's change.
type Cascade struct {
	Parent spec.TableName
	// Columns are the referenced columns of the parent table.
	Columns            []string
	OnDelete, OnUpdate bool
}

const namePattern = "`(?:[^`]|``)+`"

var (
	foreignKey = regexp.MustCompile(`(?m)^\s*CONSTRAINT .* REFERENCES (?:(` + namePattern + `)\.)?(` + namePattern + `)` +
		` \(((?:` + namePattern + `|, ?)+)\)(.*)$`)
	onDelete = regexp.MustCompile(`ON DELETE (CASCADE|SET)`)
	onUpdate = regexp.MustCompile(`ON UPDATE (CASCADE|SET)`)
)

func unquoteName(quoted string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(quoted, "`"), "`"), "``", "`")
}

// Cascades returns a table's cascading foreign keys. It parses SHOW CREATE TABLE, because MariaDB's information_schema hides
// foreign keys from a read-only user.
func (l *Log) Cascades(ctx context.Context, name spec.TableName) (cascades []Cascade, err error) {
	rows, err := l.client.ask(ctx, statement{sql: "SHOW CREATE TABLE " + l.client.qualified(name)})
	if err != nil || len(rows) == 0 {
		return nil, l.client.explain(ctx, err, name)
	}
	for _, parts := range foreignKey.FindAllStringSubmatch(rows[0].cells[1], -1) {
		database := l.client.database(cmp.Or(unquoteName(parts[1]), name.Database))
		cascade := Cascade{
			Parent:   spec.TableName{Database: database, Table: unquoteName(parts[2])},
			OnDelete: onDelete.MatchString(parts[4]), OnUpdate: onUpdate.MatchString(parts[4]),
		}
		for _, column := range quotedName.FindAllString(parts[3], -1) {
			cascade.Columns = append(cascade.Columns, unquoteName(column))
		}
		if cascade.OnDelete || cascade.OnUpdate {
			cascades = append(cascades, cascade)
		}
	}
	return cascades, nil
}
