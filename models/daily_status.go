package models

import "time"

// JobDay summarizes a job's finished syncs for one business date, so that pages need not read the runs. The runner maintains it.
type JobDay struct {
	JobID        int64  `gorm:"primaryKey"`
	BusinessDate string `gorm:"primaryKey"`
	// RunID is the run that decides the date's status. Status and ScheduledAt are copied from that run.
	RunID       int64
	Status      Status
	ScheduledAt time.Time
	// Warning marks a success whose run has a warning, or whose result is out of date.
	Warning bool
	// OutdatedBy names an upstream job that has succeeded again for the date since the successful run began.
	OutdatedBy string
	Volume
}

// DayTotal is the sum of all jobs' Volume for a business date. Deleting a job does not reduce it.
type DayTotal struct {
	BusinessDate string `gorm:"primaryKey"`
	Volume
}

// Volume is the rows that successful syncs wrote, and the time that they took. A rerun is not counted twice.
type Volume struct {
	RowsWritten int64 `json:"rows_written"`
	Millis      int64 `json:"millis"`
}

// EarlierDate is the value of OutdatedBy when a job with after_previous has since rerun an earlier date. It cannot be a job's
// name.
const EarlierDate = "(earlier date)"
