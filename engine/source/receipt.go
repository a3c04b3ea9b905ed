package source

// Receipt records how much of one file's content a run has added to a target. Only the source that made it looks inside.
type Receipt struct {
	Name string `json:"name"`
	// Stamp is the file's size and time, by which one that has not been touched is known without reading it.
	Stamp string `json:"stamp,omitempty"`
	// Rows counts the records, and Sum is a hash of them in their order.
	Rows int64  `json:"rows"`
	Sum  uint64 `json:"sum,string"`
	// Partition names the one partition that holds all of the rows, if there is one.
	Partition string `json:"partition,omitempty"`
	// Head is the Sum after the first few records, or 0 if that is unknown.
	Head uint64 `json:"head,omitempty,string"`
}

// Doubt is a file of which the target may hold rows. Only the target itself can tell.
type Doubt struct {
	File string
	// Changed is set if it takes the place of a file that was loaded, or begins like one.
	Changed bool
	// Loaded counts the rows with which the file begins, and that an earlier load was given just so.
	Loaded int64
	// Unrelated is set if nothing but its values can show the file to be an edited copy or an extract of another. Rows then
	// counts its rows, and LatestRows those of the file that was loaded last, if there is one that it may repeat.
	Unrelated        bool
	Rows, LatestRows int64
}

// AddChanged is the Code of the fault that asks whether to add, whole, a file of which the target holds some rows.
const AddChanged = "add_changed_files"
