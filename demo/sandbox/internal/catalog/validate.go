package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

const (
	maxNameBytes    = 128
	maxCommentBytes = 1024
	maxColumns      = 1200
	maxBuckets      = 4096
	maxLevels       = 6
	maxLifecycle    = 37231
	// MaxPartitions is the most partitions in a table.
	MaxPartitions = 60000
)

var (
	tableName      = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	columnName     = regexp.MustCompile(`^[a-z0-9_\p{Han}]+$`)
	partitionValue = regexp.MustCompile(`^[A-Za-z0-9 :_$#.!@-]{1,128}$`)
)

// CheckName checks the name of a table or a schema.
func CheckName(name string) error {
	if len(name) > maxNameBytes || !tableName.MatchString(name) {
		return fmt.Errorf("invalid name %q: use up to %d letters, digits and _, starting with a letter", name, maxNameBytes)
	}
	return nil
}

// CheckLifecycle checks a lifecycle in days.
func CheckLifecycle(days int) error {
	if days < 1 || days > maxLifecycle {
		return fmt.Errorf("invalid lifecycle %d: it must be between 1 and %d", days, maxLifecycle)
	}
	return nil
}

// Check checks a table's definition.
func (t *Table) Check() error {
	switch {
	case len(t.Columns) > maxColumns:
		return fmt.Errorf("a table has at most %d columns", maxColumns)
	case len(t.PartitionKeys) > maxLevels:
		return fmt.Errorf("a table has at most %d partition levels", maxLevels)
	case len(t.Comment) > maxCommentBytes:
		return fmt.Errorf("the table's comment is longer than %d bytes", maxCommentBytes)
	case len(t.PrimaryKey) > 0 && !t.Transactional:
		return errors.New("a primary key needs a transactional table")
	case len(t.PrimaryKey) > 0 && (t.Buckets < 1 || t.Buckets > maxBuckets):
		return fmt.Errorf("write.bucket.num must be between 1 and %d", maxBuckets)
	}
	for i, place := range t.KeyColumns() {
		if place < 0 || !t.Columns[place].NotNull {
			return fmt.Errorf("primary key column %s must be a NOT NULL column, and cannot be renamed", t.PrimaryKey[i])
		}
		if kind := t.Columns[place].Type.Kind; kind == value.JSON || kind == value.Complex {
			return fmt.Errorf("primary key column %s cannot have type %s", t.PrimaryKey[i], t.Columns[place].Type)
		}
	}
	for _, key := range t.PartitionKeys {
		if !key.Type.IsText() && !key.Type.IsInteger() {
			return fmt.Errorf("partition column %s cannot have type %s", key.Name, key.Type)
		}
	}
	return errors.Join(CheckName(t.Name.Table), checkColumns(slices.Concat(t.Columns, t.PartitionKeys)))
}

func checkColumns(columns []Column) error {
	names, decimals := map[string]bool{}, map[bool]bool{}
	for _, column := range columns {
		if column.Type.Kind == value.Decimal {
			decimals[column.Type == value.OldDecimal] = true
		}
		switch {
		case len(column.Name) > maxNameBytes || !columnName.MatchString(column.Name):
			return fmt.Errorf("invalid column name %q: use up to %d bytes of letters, digits and _", column.Name, maxNameBytes)
		case names[column.Name]:
			return fmt.Errorf("column repeated in creation: %s", column.Name)
		case len(column.Comment) > maxCommentBytes:
			return fmt.Errorf("the comment of column %s is longer than %d bytes", column.Name, maxCommentBytes)
		case column.Type.Kind == value.Null:
			return fmt.Errorf("column %s has no type: cast the NULL", column.Name)
		case len(decimals) > 1:
			return errors.New("the old and the new DECIMAL cannot share a table")
		}
		names[column.Name] = true
	}
	return nil
}

// CheckPartitionValue checks a value of a partition column.
func CheckPartitionValue(column Column, text string) error {
	valid := partitionValue.MatchString(text)
	if valid && column.Type.IsInteger() {
		_, err := strconv.ParseInt(text, 10, 8*column.Type.Width())
		valid = err == nil
	}
	if !valid {
		return fmt.Errorf("invalid partition value %.140q for column %s", text, column.Name)
	}
	return nil
}

// Filter selects partitions. It holds a value for each partition column, where "" matches any value.
type Filter []string

// NewFilter makes a Filter from values that are keyed by partition column, and validates the values.
func (t *Table) NewFilter(values map[string]string) (Filter, error) {
	filter := make(Filter, len(t.PartitionKeys))
	for name, text := range values {
		level := Index(t.PartitionKeys, name)
		if level < 0 {
			return nil, fmt.Errorf("%s is not a partition column of table %s", name, t.Name)
		}
		if err := CheckPartitionValue(t.PartitionKeys[level], text); err != nil {
			return nil, err
		}
		filter[level] = text
	}
	return filter, nil
}

// ParseFilter makes a Filter from a partition spec such as a='1',b='2' or a=1,b=2.
func (t *Table) ParseFilter(spec string) (Filter, error) {
	values := map[string]string{}
	for _, level := range Values(spec) {
		name, text, _ := strings.Cut(level, "=")
		values[strings.Trim(name, " `")] = strings.Trim(text, `'"`)
	}
	return t.NewFilter(values)
}

// Complete reports whether the filter names exactly one partition.
func (f Filter) Complete() bool { return !slices.Contains(f, "") }

// Matching lists, in order, the keys of the partitions that pass a filter.
func (t *Table) Matching(filter Filter) []string {
	if !filter.Complete() {
		return slices.DeleteFunc(t.Keys(), func(key string) bool {
			return !slices.EqualFunc(filter, Values(key), func(want, got string) bool { return want == "" || want == got })
		})
	}
	if _, exists := t.Partitions[Key(filter)]; exists {
		return []string{Key(filter)}
	}
	return nil
}
