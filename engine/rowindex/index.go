// Package rowindex keeps, on disk, the key, partition and hash of every row of a target as it was written. A run looks
// the source's rows up in it, and so knows what differs without asking MaxCompute.
//
// An index is a large base segment, a small delta whose entries for a key replace the base's, and a manifest that
// names them. It is a cache: whatever cannot be read is an empty index, to be filled from the target again.
package rowindex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Entry stands for rows of one key that have the same values and lie in the same partition.
type Entry struct {
	Key, Partition []byte
	Hash           uint64
	// Count is nearly always 1.
	Count int64
}

// Same reports whether two entries of one key have the same values and partition.
func (e Entry) Same(other Entry) bool {
	return e.Hash == other.Hash && bytes.Equal(e.Partition, other.Partition)
}

// Stamp is what MaxCompute tells of a partition without reading it. It changes with each write.
type Stamp struct {
	Created  int64 `json:"created"`
	Modified int64 `json:"modified"`
	Bytes    int64 `json:"bytes"`
}

// Index is one target's. An unpartitioned table is one partition with an empty name.
type Index struct {
	// Shape names the table, and the columns that keys and hashes are made of.
	Shape string `json:"shape"`
	// Load is the id of the last load that the index includes. Stamps holds each partition's stamp at that time, so that later
	// writes can be detected.
	Load   string           `json:"load"`
	Stamps map[string]Stamp `json:"stamps"`
	// Rows counts the rows of each partition that has any.
	Rows  map[string]int64 `json:"rows"`
	Base  *segment         `json:"base"`
	Delta *segment         `json:"delta"`

	dir   string
	files []*os.File
}

const manifestName = "manifest"

// Open returns the index in a directory, or an empty one if that has another shape or cannot be read.
func Open(dir, shape string) (*Index, error) {
	x := &Index{dir: dir}
	if x.read() != nil || x.Shape != shape {
		x.Close()
		x = &Index{Shape: shape, Stamps: map[string]Stamp{}, Rows: map[string]int64{}, Base: &segment{}, Delta: &segment{}, dir: dir}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// Change files are kept, since an interrupted first load resumes from its own.
	x.sweep(changesPrefix)
	return x, nil
}

func checksum(manifest []byte) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE(manifest)), 16)
}

func (x *Index) read() error {
	data, err := os.ReadFile(filepath.Join(x.dir, manifestName))
	sum, manifest, _ := bytes.Cut(data, []byte("\n"))
	if err != nil || string(sum) != checksum(manifest) {
		return cmp.Or(err, ErrDamaged)
	}
	if err := json.Unmarshal(manifest, x); err != nil {
		return err
	}
	err = cmp.Or(x.Base.open(x.dir), x.Delta.open(x.dir))
	x.files = append(x.files, x.Base.file, x.Delta.file)
	return err
}

// Total counts the rows.
func (x *Index) Total() (rows int64) {
	for _, count := range x.Rows {
		rows += count
	}
	return rows
}

func (x *Index) count(change Entry) {
	if rows := x.Rows[string(change.Partition)] + change.Count; rows == 0 {
		delete(x.Rows, string(change.Partition))
	} else {
		x.Rows[string(change.Partition)] = rows
	}
}

// Commit writes the manifest, which makes the index durable. It records the load and the partition stamps that the index now
// matches.
func (x *Index) Commit(load string, stamps map[string]Stamp) error {
	x.Load, x.Stamps = load, stamps
	manifest, err := json.Marshal(x)
	if err != nil {
		return err
	}
	// A manifest that is half written fails its checksum, which only costs a refill.
	if err := os.WriteFile(filepath.Join(x.dir, manifestName), append([]byte(checksum(manifest)+"\n"), manifest...), 0o600); err != nil {
		return err
	}
	x.sweep(manifestName)
	return nil
}

// sweep removes the files that the index does not use, but for those with a prefix.
func (x *Index) sweep(spared string) {
	files, _ := os.ReadDir(x.dir)
	for _, file := range files {
		if name := file.Name(); name != manifestName && name != x.Base.Name && name != x.Delta.Name && !strings.HasPrefix(name, spared) {
			_ = os.Remove(filepath.Join(x.dir, name))
		}
	}
}

// Close frees the index's files, and those of its Changes.
func (x *Index) Close() {
	for _, file := range x.files {
		_ = file.Close()
	}
}
