package models

import "time"

// Worker is a process that executes runs. Its row is deleted when the process stops, or a day after its last heartbeat.
type Worker struct {
	Name string `gorm:"primaryKey"`
	Host string
	PID  int `gorm:"column:pid"`
	// Slots is how many runs the process executes at the same time.
	Slots     int
	StartedAt time.Time
	SeenAt    time.Time
}

// BackgroundTask is background work, such as delivering alerts, that is due or running. Worker and LeaseUntil are its lease.
type BackgroundTask struct {
	Name string `gorm:"primaryKey"`
	Arg  string `gorm:"primaryKey"`
	// DueAt is nil while the task is running, unless the task has been asked for again meanwhile.
	DueAt      *time.Time
	Worker     string
	LeaseUntil *time.Time
	Failures   int
}

// TableName tells GORM which table holds the tasks.
func (BackgroundTask) TableName() string { return "chores" }

// Reservation is a lease on some of a source's connections, for work other than a run, such as a preview.
type Reservation struct {
	ID       int64
	SourceID int64
	// Connections is 0 until the reservation is granted.
	Connections int
	LeaseUntil  time.Time
}

// TableName tells GORM which table holds the reservations.
func (Reservation) TableName() string { return "loans" }
