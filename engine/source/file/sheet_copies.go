package file

import (
	"bufio"
	"os"
	"sync"
)

// maxSheetCopies bounds the open files. Sheets past it are read from their XML each time.
const maxSheetCopies = 64

// sheetCopies keeps the text of sheets, whose XML is slow to read again, in temporary files.
type sheetCopies struct {
	mu    sync.Mutex
	files []*os.File
}

// sheetCopy only saves time, so a failure to write it does not fail the read that feeds it.
type sheetCopy struct {
	file *os.File
	out  *bufio.Writer
}

// start returns nil if there is no room for another.
func (c *sheetCopies) start() *sheetCopy {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.files) == maxSheetCopies {
		return nil
	}
	file, err := os.CreateTemp("", "maxsync-sheet-")
	if err != nil {
		return nil
	}
	_ = os.Remove(file.Name()) // at once, so that not even a kill leaves rows on the disk
	c.files = append(c.files, file)
	return &sheetCopy{file, bufio.NewWriterSize(file, 64<<10)}
}

func (c *sheetCopies) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, file := range c.files {
		_ = file.Close()
	}
	c.files = nil
}

func (c *sheetCopy) Write(text []byte) (int, error) {
	_, _ = c.out.Write(text) // finish sees the error
	return len(text), nil
}

// finish returns nil unless the copy is whole.
func (c *sheetCopy) finish() *os.File {
	if c == nil || c.out.Flush() != nil {
		return nil
	}
	return c.file
}
