package models

import "time"

// Worker is a process that executes runs. Its row goes when it stops, or a day after it was last seen.
type Worker struct {
	Name string `gorm:"primaryKey"`
	Host string
	PID  int `gorm:"column:pid"`
	// Slots is how many runs it executes at once.
	Slots     int
	StartedAt time.Time
	SeenAt    time.Time
}

// BackgroundTask is background work that is due, or being done.
type BackgroundTask struct {
	Name string `gorm:"primaryKey"`
	Arg  string `gorm:"primaryKey"`
	// DueAt is nil while the chore is being done, unless it has been asked for again meanwhile.
	DueAt      *time.Time
	Worker     string
	LeaseUntil *time.Time
	Failures   int
}

func (BackgroundTask) TableName() string { return "chores" }

// Reservation is a part of a source's cap that work other than a run, such as a preview, holds or waits for.
type Reservation struct {
	ID       int64
	SourceID int64
	// Connections is 0 while the loan waits for its turn.
	Connections int
	LeaseUntil  time.Time
}

func (Reservation) TableName() string { return "loans" }
