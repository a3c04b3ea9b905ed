package catalog

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
)

func TestARangeOfPartitionsIsReadAsDatesHoweverItIsWritten(t *testing.T) {
	const days = "00000000 20261228 20261230 20261231 20270101 20270102"
	for _, c := range []struct{ values, from, to, want string }{
		{days, "2026-12-30", "2027-01-01", "20261230 20261231 20270101"},
		{days, "2026/12/31", "2027.1.1", "20261231 20270101"},
		{days, "2027", "", "20270101 20270102"},
		{days, "0", "202612", "00000000 20261228 20261230 20261231"},
		{days, "2026-13-01", "", "from: "},
		{days, "", "30/12/2026", "to: "},
		{"2026-12-28 2026-12-30 2027-01-02", "20261229", "20270101", "2026-12-30"},
		{"2026122923 2026123000 2026123023 2026123100", "20261230", "2026-12-30", "2026123000 2026123023"},
		{"202611 202612 202701", "2026-12-30", "2026-12-31", "202612"},
		{"2 10 1000 20000", "3", "1000", "10 1000"},
		{"east north west", "f", "o", "north"},
	} {
		var all []maxcompute.PartitionInfo
		for value := range strings.FieldsSeq(c.values) {
			all = append(all, maxcompute.PartitionInfo{Partition: spec.Partition{{Column: "pt", Value: value}}})
		}
		picked, err := Selection{From: c.from, To: c.to}.pick(all)
		if strings.HasSuffix(c.want, ": ") {
			assert.ErrorContains(t, err, c.want+"Write it as", c)
			continue
		}
		var got []string
		for _, partition := range picked {
			got = append(got, partition[0].Value)
		}
		assert.Equal(t, c.want, strings.Join(got, " "), c)
	}
}
