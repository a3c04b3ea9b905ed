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

// Selection selects partitions of a table. The zero value selects the whole table.
type Selection struct {
	// Partitions lists partitions such as pt=20240310. An entry may omit the last levels, and then selects every partition below
	// it.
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

// partitionKey normalises the usual ways of writing a partition. A name that does not parse is returned unchanged, so that it can
// still match the name that MaxCompute lists.
func partitionKey(name string) string {
	if partition, err := spec.ParsePartition(name); err == nil {
		return partition.String()
	}
	return name
}

func (s Selection) spans(value string) bool {
	afterFrom := s.From == "" || compareToBound(value, s.From) >= 0
	beforeTo := s.To == "" || compareToBound(value, s.To) <= 0
	return afterFrom && beforeTo
}

// compareToBound compares a partition value with a range's bound. Two dates or times are compared only to the precision that both
// have, so the bound 2024-03-10 equals the hour 2024031023.
func compareToBound(value, bound string) int {
	x, y := timeDigits(value), timeDigits(bound)
	if x == "" || y == "" {
		return compareValues(value, bound)
	}
	shared := min(len(x), len(y))
	return strings.Compare(x[:shared], y[:shared])
}

var timeParts = regexp.MustCompile(`^(?:19|2[01])\d\d(?:\d\d)*(?:[-/._ T:]\d\d?(?:\d\d)*)*$`)

// timeDigits returns a year, month, date or time as digits only: "2024-03-10 23" becomes 2024031023. It returns "" for any other
// text.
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

// checkBound refuses a bound such as 30/12/2026 when the partitions are dates. Such a bound could only be compared as text, which
// would silently select the wrong partitions.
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
