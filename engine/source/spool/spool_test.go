package spool

import (
	"bytes"
	"io"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestCopiesThatAreWrittenInTurnsAreReadBack(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		var s Spool
		defer s.Close()
		copies, texts := [2]*Copy{s.NewCopy(dir), s.NewCopy(dir)}, [2][]byte{}
		for n, size := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 1000, blockBytes / 8, blockBytes / 4}), 0, 8).Draw(r, "writes") {
			piece := bytes.Repeat([]byte{'s', 'e', 'c', 'r', 'e', 't', byte(n), byte(size)}, size)
			_, _ = copies[n%2].Write(piece)
			texts[n%2] = append(texts[n%2], piece...)
		}
		copies = [2]*Copy{copies[0].Finish(), copies[1].Finish()}
		for i, text := range texts {
			from := rapid.IntRange(0, len(text)).Draw(r, "from")
			to := rapid.IntRange(from, len(text)).Draw(r, "to")
			got, err := io.ReadAll(copies[i].Section(int64(from), int64(to)))
			require.NoError(r, err)
			require.True(r, bytes.Equal(text[from:to], got))
		}
		stored, err := io.ReadAll(s.file)
		require.NoError(r, err)
		require.False(r, bytes.Contains(stored, []byte("secret")), "the text lies on the disk as it is")
	})
}

func TestACopyWithNoRoomIsGivenUp(t *testing.T) {
	var s Spool
	defer s.Close()
	c := s.NewCopy(filepath.Join(t.TempDir(), "missing"))
	n, err := c.Write(make([]byte, 2*blockBytes))
	require.Equal(t, []any{2 * blockBytes, nil}, []any{n, err})
	require.Nil(t, c.Finish())
}
