package spec

import (
	"regexp"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/fault"
)

// MaxPartitionLevels is MaxCompute's limit.
const MaxPartitionLevels = 6

// Level is one column of a partition with its value, such as pt=20240310.
type Level struct {
	Column string `json:"column"`
	Value  string `json:"value"`
}

// Partition names one partition by all of its levels. It is empty for an unpartitioned table.
type Partition []Level

// String writes the partition as Tunnel does: a=1,b=2.
func (p Partition) String() string {
	levels := make([]string, len(p))
	for i, level := range p {
		levels[i] = level.Column + "=" + level.Value
	}
	return strings.Join(levels, ",")
}

var partitionValue = regexp.MustCompile(`^[A-Za-z0-9 :_$#.!@-]{1,128}$`)

// ParsePartition reads levels divided by commas or slashes, whose values may be quoted.
func ParsePartition(text string) (Partition, error) {
	var partition Partition
	seen := map[string]bool{}
	for level := range strings.FieldsFuncSeq(strings.TrimSpace(text), func(r rune) bool { return r == ',' || r == '/' }) {
		column, value, ok := strings.Cut(level, "=")
		column, value = strings.ToLower(strings.TrimSpace(column)), strings.Trim(strings.TrimSpace(value), `'"`)
		if !ok || !identifierPattern.MatchString(column) || seen[column] {
			return nil, fault.New(fault.Invalid, "Write each level once, as name=value, such as pt=${bizdate},region=east.")
		}
		if !partitionValue.MatchString(value) {
			return nil, fault.New(fault.Invalid, "MaxCompute does not accept the partition value '%s'. Use up to 128 ASCII letters, digits and the marks _ : . -", value)
		}
		seen[column] = true
		partition = append(partition, Level{Column: column, Value: value})
	}
	if len(partition) > MaxPartitionLevels {
		return nil, fault.New(fault.Invalid, "A table can have at most %d partition levels.", MaxPartitionLevels)
	}
	return partition, nil
}

// PartitionAt returns the partition that a run scheduled at a time writes.
func (j Job) PartitionAt(scheduled time.Time) (Partition, error) {
	text, err := params.Expand(j.Target.Partition, j.Params, scheduled)
	if err != nil {
		return nil, err
	}
	return ParsePartition(text)
}
