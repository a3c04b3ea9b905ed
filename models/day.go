package models

import "time"

// JobDay sums up a job's settled syncs of one business date, so that pages need not read the runs. The runner keeps it.
type JobDay struct {
	JobID        int64  `gorm:"primaryKey"`
	BusinessDate string `gorm:"primaryKey"`
	// RunID is the run that decides how the date stands. Status and ScheduledAt are that run's.
	RunID       int64
	Status      Status
	ScheduledAt time.Time
	// Warning marks a success that is not a plain one: its run has a warning, or it is out of date.
	Warning bool
	// OutdatedBy names an upstream job that has succeeded again for the date since the successful run began.
	OutdatedBy string
	Volume
}

// DayTotal adds up every job's Volume of a business date. Deleting a job does not lessen it.
type DayTotal struct {
	BusinessDate string `gorm:"primaryKey"`
	Volume
}

// Volume is what successful syncs wrote, and how long they took. A run that repeats another counts once.
type Volume struct {
	RowsWritten int64 `json:"rows_written"`
	Millis      int64 `json:"millis"`
}

// EarlierDate is the OutdatedBy of a job with after_previous that has since run an earlier date. No job has such a name.
const EarlierDate = "(earlier date)"
