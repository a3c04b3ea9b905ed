package catalog

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Selection picks partitions of a table. The zero value is all of it.
type Selection struct {
	// Partitions are written as pt=20240310. One may leave out its last levels.
	Partitions []string `form:"partition"`
	// From and To bound the value of the first level, and are both included.
	From string `form:"from"`
	To   string `form:"to"`
}

func (s Selection) isAll() bool { return len(s.Partitions) == 0 && s.From == "" && s.To == "" }

func (s Selection) pick(all []maxcompute.PartitionInfo) (picked []spec.Partition, err error) {
	if err := cmp.Or(checkBound("from", s.From, all), checkBound("to", s.To, all)); err != nil {
		return nil, err
	}
	unmet := map[string]bool{}
	for _, name := range s.Partitions {
		unmet[partitionKey(name)] = true
	}
	for _, info := range all {
		named := len(s.Partitions) == 0
		for levels := range info.Partition {
			key := info.Partition[:levels+1].String()
			if _, wanted := unmet[key]; wanted {
				named, unmet[key] = true, false
			}
		}
		if named && s.spans(info.Partition[0].Value) {
			picked = append(picked, info.Partition)
		}
	}
	for _, name := range s.Partitions {
		if unmet[partitionKey(name)] {
			return nil, fault.At("partition", "The table has no partition %s.", name)
		}
	}
	if len(picked) == 0 && !s.isAll() {
		return nil, fault.At("from", "No partition lies in this range.")
	}
	return picked, nil
}

// partitionKey allows the usual ways to write a partition, and also any name just as the service lists it.
func partitionKey(name string) string {
	if partition, err := spec.ParsePartition(name); err == nil {
		return partition.String()
	}
	return name
}

func (s Selection) spans(value string) bool {
	return (s.From == "" || compareToBound(value, s.From) >= 0) && (s.To == "" || compareToBound(value, s.To) <= 0)
}

// compareToBound compares times as far as both go, so that a day includes its hours however each is written.
func compareToBound(value, bound string) int {
	x, y := timeDigits(value), timeDigits(bound)
	if x == "" || y == "" {
		return compareValues(value, bound)
	}
	shared := min(len(x), len(y))
	return strings.Compare(x[:shared], y[:shared])
}

var timeParts = regexp.MustCompile(`^(?:19|2[01])\d\d(?:\d\d)*(?:[-/._ T:]\d\d?(?:\d\d)*)*$`)

// timeDigits writes a year, month, day or time of day as digits alone, as in 2024031023. For other text it is empty.
func timeDigits(text string) string {
	const layout = "20060102150405"
	if !timeParts.MatchString(text) {
		return ""
	}
	digits := ""
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		digits += strings.Repeat("0", len(part)%2) + part
	}
	if _, err := time.Parse(layout[:min(len(digits), len(layout))], digits); err != nil {
		return ""
	}
	return digits
}

// checkBound refuses a bound that could only be compared with dates as text, which would pick the wrong ones in silence.
func checkBound(field, bound string, all []maxcompute.PartitionInfo) error {
	_, notNumber := strconv.ParseInt(bound, 10, 64)
	if bound == "" || notNumber == nil || timeDigits(bound) != "" {
		return nil
	}
	isBound := func(info maxcompute.PartitionInfo) bool { return info.Partition[0].Value == bound }
	dated := slices.IndexFunc(all, func(info maxcompute.PartitionInfo) bool {
		return len(timeDigits(info.Partition[0].Value)) > len("2006")
	})
	if dated < 0 || slices.ContainsFunc(all, isBound) {
		return nil
	}
	return fault.At(field, "Write it as the partitions are named, such as %s.", all[dated].Partition[0].Value)
}
