package source

// Receipt records how much of one file a run has appended to a target. Only the source that made it interprets its fields.
type Receipt struct {
	Name string `json:"name"`
	// Stamp is the file's size and modification time. A file with the same stamp is skipped without being read.
	Stamp string `json:"stamp,omitempty"`
	// Rows counts the records, and Sum is a hash of them in their order.
	Rows int64  `json:"rows"`
	Sum  uint64 `json:"sum,string"`
	// Partition names the target partition that holds all of the file's rows, or is empty if they are spread over several.
	Partition string `json:"partition,omitempty"`
	// Head is the Sum after the first few records, or 0 if that is unknown.
	Head uint64 `json:"head,omitempty,string"`
}

// NewRows describes a file that has rows which no Receipt covers. They may still be in the target, so the engine compares them with it.
type NewRows struct {
	File string
	// Earlier, if it has Rows, reads the rows that were loaded from this same file before it grew.
	Earlier Range
	// Uploaded counts the first rows of an upload that are identical to an earlier upload. They are among its new rows, because the
	// table may have changed since.
	Uploaded int64
	// Grows is set if the file is a log.
	Grows bool
	// Replaces is set if the file may be another version of a loaded one: it has that file's name, or that file has gone from its
	// date's path. It is never set for a log, which begins anew under its old name.
	Replaces bool
}
