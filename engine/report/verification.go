package report

// Verification is what Verify or Repair found.
type Verification struct {
	// Partitions are in order of name. An unpartitioned table is one partition with an empty name.
	Partitions []PartitionCheck `json:"partitions"`
	Repaired   bool             `json:"repaired,omitempty"`
}

// PartitionCheck compares one partition with the source.
type PartitionCheck struct {
	// Name is the partition's value, such as 20240310, or for replace and append all its levels.
	Name       string `json:"name"`
	SourceRows int64  `json:"source_rows"`
	TargetRows int64  `json:"target_rows"`
	Missing    int64  `json:"missing,omitempty"`
	Extra      int64  `json:"extra,omitempty"`
	Changed    int64  `json:"changed,omitempty"`
	// Kept counts rows that have left the source and that the job keeps. They are no difference.
	Kept int64 `json:"kept,omitempty"`
	// Newer counts rows that changed in the source while it was being compared. They are no difference either.
	Newer   int64        `json:"newer,omitempty"`
	Samples []Difference `json:"samples,omitempty"`
}

// Differs reports whether the partition needs repair.
func (p PartitionCheck) Differs() bool { return p.Missing+p.Extra+p.Changed > 0 }

// Add adds the counts of another check.
func (p *PartitionCheck) Add(other PartitionCheck) {
	p.SourceRows += other.SourceRows
	p.TargetRows += other.TargetRows
	p.Missing += other.Missing
	p.Extra += other.Extra
	p.Changed += other.Changed
	p.Kept += other.Kept
	p.Newer += other.Newer
}

// DifferenceKind is how a row differs.
type DifferenceKind string

// The kinds of difference.
const (
	Missing DifferenceKind = "missing"
	Extra   DifferenceKind = "extra"
	Changed DifferenceKind = "changed"
)

// Difference is a sample row that differs.
type Difference struct {
	Kind DifferenceKind `json:"kind"`
	Key  string         `json:"key"`
}
