package source

// Receipt records how much of one file's content a run has added to a target. Only the source that made it looks inside.
type Receipt struct {
	Name string `json:"name"`
	// Stamp is the file's size and time, by which one that has not been touched is known without reading it.
	Stamp string `json:"stamp,omitempty"`
	// Rows counts the records, and Sum is a hash of them in their order.
	Rows int64  `json:"rows"`
	Sum  uint64 `json:"sum,string"`
	// Unended is the Sum before the last record, if that had no line end and so may yet grow.
	Unended *uint64 `json:"unended,omitempty,string"`
	// Marks are hashes of a few records, by which an edited file is told from a new one.
	Marks []uint32 `json:"marks,omitempty"`
}

// AddChanged is the Code of the fault that asks whether to add, whole, a file that was edited after it was loaded.
const AddChanged = "add_changed_files"
