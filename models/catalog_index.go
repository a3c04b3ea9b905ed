package models

import (
	"errors"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/s2"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// The catalog's search index is an n-gram index. For each short piece of text (a gram), it holds a bitmap of the ids of the tables
// that contain it. It works on both SQLite and PostgreSQL with no extension, and a search reads only a few small rows.

// IndexField is a searchable part of a table's text, such as its name or its columns.
type IndexField string

// The fields. Table owners, tags and the ids of categories are indexed whole.
const (
	nameField     IndexField = "name"
	notesField    IndexField = "notes"
	columnsField  IndexField = "columns"
	OwnerField    IndexField = "owner"
	TagsField     IndexField = "tags"
	categoryField IndexField = "category"
)

// blockSize is how many table ids the bitmap in one row of the index covers.
const blockSize = 8192

// A table's name is indexed between these two markers, so that a search can match its start or its end.
const nameStart, nameEnd = "\x02", "\x03"

// CatalogText is a table's text as it is indexed.
type CatalogText struct {
	TableID                  int64 `gorm:"primaryKey;autoIncrement:false"`
	Name, Notes, Owner, Tags string
	// Columns has a line for each column: its name, a tab and its comment.
	Columns string
}

func (t CatalogText) fields() map[IndexField]string {
	return map[IndexField]string{nameField: t.Name, notesField: t.Notes, columnsField: t.Columns, OwnerField: t.Owner, TagsField: t.Tags}
}

type catalogGram struct {
	Field IndexField `gorm:"primaryKey"`
	Gram  string     `gorm:"primaryKey"`
	Block int64      `gorm:"primaryKey"`
	Bits  []byte
}

func (g catalogGram) bitmap() (*big.Int, error) {
	bits, err := s2.Decode(nil, g.Bits)
	return new(big.Int).SetBytes(bits), err
}

// wordGrams yields a word's grams: every run of one or two characters, and of three ASCII characters. It also yields the five
// bytes around each underscore, so that order_amount does not match a table that only has order_id and tax_amount.
func wordGrams(word string, yield func(string)) {
	for start := range word {
		end := start
		for length := 1; length <= 3 && end < len(word); length++ {
			_, size := utf8.DecodeRuneInString(word[end:])
			if end += size; length < 3 || end-start == 3 {
				yield(word[start:end])
			}
		}
		if word[start] == '_' && start >= 2 && start+3 <= len(word) && utf8.ValidString(word[start-2:start+3]) {
			yield(word[start-2 : start+3])
		}
	}
}

func (f IndexField) grams(text string, yield func(string)) {
	if f == OwnerField || f == TagsField {
		for whole := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' }) {
			yield(whole)
		}
		return
	}
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		wordGrams(word, yield)
	}
}

func storedTexts(tx *gorm.DB, ids []int64) (map[int64]CatalogText, error) {
	var rows []CatalogText
	err := tx.Where("table_id IN ?", ids).Find(&rows).Error
	texts := map[int64]CatalogText{}
	for _, row := range rows {
		texts[row.TableID] = row
	}
	return texts, err
}

// indexTables updates the search index for some tables. A table that has no entry in shapes keeps the columns that were indexed
// before.
func indexTables(tx *gorm.DB, tables []CatalogTable, shapes []CatalogShape) error {
	stored, err := storedTexts(tx, TableIDs(tables))
	if err != nil {
		return err
	}
	columns := map[int64]string{}
	for _, described := range shapes {
		columns[described.TableID] = described.columnLines()
	}
	edits := indexEdits{}
	var changed []CatalogText
	for _, table := range tables {
		tags := strings.Join(table.Tags, "\n")
		text := CatalogText{
			TableID: table.ID, Name: nameStart + table.Name + nameEnd, Notes: table.Comment + "\n" + tags + "\n" + table.Description,
			Owner: table.Owner(), Tags: tags, Columns: stored[table.ID].Columns,
		}
		if lines, ok := columns[table.ID]; ok {
			text.Columns = lines
		}
		if text != stored[table.ID] {
			edits.replace(table.ID, stored[table.ID], text)
			changed = append(changed, text)
		}
	}
	return errors.Join(createAll(tx.Clauses(clause.OnConflict{UpdateAll: true}), changed), edits.apply(tx))
}

func (s CatalogShape) columnLines() string {
	var lines strings.Builder
	for _, column := range slices.Concat(s.Shape.Columns, s.Shape.PartitionColumns) {
		lines.WriteString(column.Name + "\t" + strings.ReplaceAll(column.Comment, "\n", " ") + "\n")
	}
	return Storable(lines.String())
}

func unindexTables(tx *gorm.DB, ids []int64) error {
	stored, err := storedTexts(tx, ids)
	edits := indexEdits{}
	for id, text := range stored {
		edits.replace(id, text, CatalogText{})
	}
	return errors.Join(err, edits.apply(tx))
}

type indexBlock struct {
	field IndexField
	block int64
}

// gramEdit is the changes to one gram's bitmap: at index 0 the bits to clear, and at index 1 the bits to set.
type gramEdit [2][]uint16

// indexEdits collects the changes of many tables, so that each row of the index is written once.
type indexEdits map[indexBlock]map[string]*gramEdit

func (e indexEdits) replace(tableID int64, old, now CatalogText) {
	before := old.fields()
	for field, text := range now.fields() {
		if text != before[field] {
			field.grams(before[field], e.setter(field, tableID, 0))
			field.grams(text, e.setter(field, tableID, 1))
		}
	}
}

// setter returns a function that sets a table's bit in a gram's bitmap to value, which is 0 or 1.
func (e indexEdits) setter(field IndexField, tableID int64, value int) func(gram string) {
	at, bit := indexBlock{field, tableID / blockSize}, uint16(tableID%blockSize)
	if e[at] == nil {
		e[at] = map[string]*gramEdit{}
	}
	edits := e[at]
	return func(gram string) {
		edit := edits[gram]
		if edit == nil {
			edit = &gramEdit{}
			edits[gram] = edit
		}
		if bits := edit[value]; len(bits) == 0 || bits[len(bits)-1] != bit {
			edit[value] = append(bits, bit)
		}
	}
}

func (e indexEdits) apply(tx *gorm.DB) error {
	for at, edits := range e {
		for grams := range slices.Chunk(slices.Sorted(maps.Keys(edits)), idsAtOnce) {
			if err := at.edit(tx, grams, edits); err != nil {
				return err
			}
		}
	}
	return nil
}

func (at indexBlock) rows(tx *gorm.DB, grams []string) *gorm.DB {
	return tx.Where("field = ? AND gram IN ? AND block = ?", at.field, grams, at.block)
}

func (at indexBlock) edit(tx *gorm.DB, grams []string, edits map[string]*gramEdit) (err error) {
	var stored, kept []catalogGram
	if err := at.rows(tx, grams).Find(&stored).Error; err != nil {
		return err
	}
	bitmaps := map[string]*big.Int{}
	for _, row := range stored {
		if bitmaps[row.Gram], err = row.bitmap(); err != nil {
			return err
		}
	}
	var emptied []string
	for _, gram := range grams {
		if bitmap := edits[gram].applyTo(bitmaps[gram]); bitmap.Sign() == 0 {
			emptied = append(emptied, gram)
		} else if bitmaps[gram] == nil || bitmap.Cmp(bitmaps[gram]) != 0 {
			kept = append(kept, catalogGram{Field: at.field, Gram: gram, Block: at.block, Bits: s2.Encode(nil, bitmap.Bytes())})
		}
	}
	if len(emptied) > 0 {
		err = at.rows(tx, emptied).Delete(&catalogGram{}).Error
	}
	return errors.Join(err, createAll(tx.Clauses(clause.OnConflict{UpdateAll: true}), kept))
}

func (e gramEdit) applyTo(old *big.Int) *big.Int {
	bitmap := new(big.Int)
	if old != nil {
		bitmap.Set(old)
	}
	for value, bits := range e {
		for _, bit := range bits {
			bitmap.SetBit(bitmap, int(bit), uint(value))
		}
	}
	return bitmap
}

// IndexedValues returns the table owners or the tags that are in use, in order.
func IndexedValues(tx *gorm.DB, field IndexField) (values []string, err error) {
	err = tx.Model(&catalogGram{}).Distinct().Where("field = ?", field).Order("gram").Pluck("gram", &values).Error
	return values, err
}
