package file

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestOneFileTooManyIsRefused(t *testing.T) {
	files := map[string][]byte{}
	for i := range maxFiles + 1 {
		files[fmt.Sprint(i, ".csv")] = nil
	}
	_, err := load(t, folderWith(t, files), spec.Source{Table: "*.csv"})
	require.ErrorContains(t, err, "more than 10,000 files")
}

func TestAWorkbookWithTooMuchTextIsRefused(t *testing.T) {
	var content bytes.Buffer
	writer := zip.NewWriter(&content)
	saved := sampleWorkbook(t, false)
	book, err := zip.NewReader(bytes.NewReader(saved), int64(len(saved)))
	require.NoError(t, err)
	const sharedPart = "xl/sharedStrings.xml"
	for _, part := range book.File {
		if part.Name != sharedPart {
			require.NoError(t, writer.Copy(part))
		}
	}
	// Store the part uncompressed. Compressed, it would hit the limit on decompression before the limit under test.
	shared, err := writer.CreateHeader(&zip.FileHeader{Name: sharedPart, Method: zip.Store})
	require.NoError(t, err)
	_, err = io.WriteString(shared, strings.Repeat("<si><t>"+strings.Repeat("x", 1<<20)+"</t></si>", maxSharedBytes>>20))
	require.NoError(t, err)
	require.NoError(t, writer.Close())

	_, err = load(t, folderWith(t, map[string][]byte{"a.xlsx": content.Bytes()}), spec.Source{Table: "a.xlsx"})
	require.ErrorContains(t, err, "more than 128 MiB of text")
}
