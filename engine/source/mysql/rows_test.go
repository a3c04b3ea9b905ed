package mysql

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// Before you raise this version, check that the driver's readRowPacket has the signature that rows.go declares, and that
// binaryRows still begins with mysqlRows. The compiler checks neither.
func TestTheDriverIsTheOneThatWasChecked(t *testing.T) {
	modules, err := os.ReadFile("../../../go.mod")
	require.NoError(t, err)
	require.True(t, bytes.Contains(modules, []byte("\tgithub.com/go-sql-driver/mysql v1.11.0\n")))
}

func TestNoPacketMakesTheDecoderPanic(t *testing.T) {
	anyByte := rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte{0, 4, 7, 8, 11, 12, 0xfb, 0xfc, 0xfd, 0xfe, 0xff}))
	rapid.Check(t, func(t *rapid.T) {
		for kind := range layoutNull {
			fields := []binaryField{{layout: kind, size: fixedSizes[kind], scale: maxTimeScale, unsigned: true}}
			packet, cells := append([]byte{0, 0}, rapid.SliceOfN(anyByte, 0, 14).Draw(t, "value")...), make([]any, 1)
			for end := range len(packet) + 1 {
				if decodeRow(packet[:end], fields, cells) {
					require.NotNil(t, cells[0])
					require.False(t, decodeRow(packet[:end-1], fields, cells), "a row that is cut short")
				}
			}
		}
	})
}
