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

// Doubt describes a file whose rows may already be in the target table. The engine must look in the table to find out.
type Doubt struct {
	File string
	// Changed is set if the file replaces a loaded file of the same name, or has the same first rows as a loaded file.
	Changed bool
	// Loaded counts the file's first rows that are identical to an earlier load.
	Loaded int64
	// Unrelated is set if the file's name and first rows match no loaded file, although it could still be an edited copy of one.
	// Rows is then its row count, and LatestRows is the row count of the last loaded file that it could repeat.
	Unrelated        bool
	Rows, LatestRows int64
}

// AddChanged is the Code of the fault that asks whether to append a whole file, although the target already holds some of its
// rows.
const AddChanged = "add_changed_files"
