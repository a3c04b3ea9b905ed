package app

import (
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
)

// Hooks lets the packages below app take part in a change to a job or connection, without app importing them.
// Every hook is called inside the change's transaction, and its error cancels the change.
type Hooks struct {
	// ValidateJob is called before a job that a person has edited is saved.
	ValidateJob Hook[*JobChange]
	JobRenamed  Hook[Rename]
	// DeletingJobs is called once for all the jobs that are deleted together, while they still exist.
	DeletingJobs Hook[[]models.Job]

	ConnectionCreated Hook[models.Connection]
	ConnectionRenamed Hook[Rename]
	// DeletingConnection is called while the connection still exists.
	DeletingConnection Hook[models.Connection]
}

// Rename is the old and the new name of a job or connection.
type Rename struct{ From, To string }

// Hook is the functions to call for one kind of change, in the order in which they were added.
type Hook[T any] struct {
	functions []func(*gorm.DB, T) error
}

// Add adds a function to the hook. Call it before the server starts.
func (h *Hook[T]) Add(function func(tx *gorm.DB, subject T) error) {
	h.functions = append(h.functions, function)
}

func (h *Hook[T]) call(tx *gorm.DB, subject T) error {
	return ForEach(tx, []T{subject}, h.functions...)
}
