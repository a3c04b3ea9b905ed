// Package capture collects a running process's output, so that a test can read it while the process is still writing.
package capture

import (
	"strings"
	"sync"
)

// Output is an io.Writer that keeps what is written to it. It is safe for concurrent use, and its zero value is ready.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

// String returns all that was written so far.
func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
