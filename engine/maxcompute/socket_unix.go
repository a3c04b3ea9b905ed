//go:build linux || darwin

package maxcompute

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// limitUnsent stops the kernel from buffering megabytes for a block that the service reads slowly. The rows stay in the upload's
// queue instead, where another block can take them. It does not limit the bytes in flight.
func limitUnsent(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) {
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, 128<<10) // on failure the upload is only slower
	})
}
