package report

// Counts is what became of the rows that a run read. In a run that succeeds, Read is Written plus Unchanged plus Rejected.
type Counts struct {
	Read     int64 `json:"read"`
	Written  int64 `json:"written"`
	Rejected int64 `json:"rejected"`
	// Added and Changed add up to Written. Unchanged rows were in the target already. Removed rows were taken out of the target
	// because the source had deleted them.
	Added     int64 `json:"added"`
	Changed   int64 `json:"changed"`
	Unchanged int64 `json:"unchanged"`
	Removed   int64 `json:"removed"`
	// QuietChanges counts the rows that changed while their update time stayed the same.
	QuietChanges int64 `json:"quiet_changes,omitempty"`
	// ZeroDates counts values that became NULL.
	ZeroDates int64 `json:"zero_dates,omitempty"`
	// SkippedHours counts wall-clock values in an hour that daylight saving skips, which moved forward to become instants.
	SkippedHours int64 `json:"skipped_hours,omitempty"`
	// StrayTimes counts rows that went to partition 00000000 for want of a usable creation time.
	StrayTimes    int64 `json:"stray_times,omitempty"`
	BytesUploaded int64 `json:"bytes_uploaded"`
}

// Add adds other counts.
func (c *Counts) Add(other Counts) {
	c.Read += other.Read
	c.Written += other.Written
	c.Rejected += other.Rejected
	c.Added += other.Added
	c.Changed += other.Changed
	c.Unchanged += other.Unchanged
	c.Removed += other.Removed
	c.QuietChanges += other.QuietChanges
	c.ZeroDates += other.ZeroDates
	c.SkippedHours += other.SkippedHours
	c.StrayTimes += other.StrayTimes
	c.BytesUploaded += other.BytesUploaded
}
