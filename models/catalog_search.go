package models

import (
	"cmp"
	"iter"
	"maps"
	"math/big"
	"slices"
	"strings"

	"gorm.io/gorm"
)

// TableSearch finds the tables in whose text every word occurs.
type TableSearch struct {
	// Words are in lower case, and hold no space.
	Words []string
	// CategoryID keeps the tables in or below a category. Owner and Tag, unless empty, keep those that have them.
	CategoryID int64
	Owner, Tag string
	// Among, unless it is nil, keeps these ids.
	Among []int64
	// Filter narrows a query of catalog_tables by what the index does not know.
	Filter      func(*gorm.DB) *gorm.DB
	Skip, Limit int
}

// Hit is a table that a search found.
type Hit struct {
	CatalogText
	rank int
}

// rank is a way to match: each word occurs in one of the fields.
type rank struct {
	words  []string
	fields []IndexField
}

// ranks lists the ways, the best first. A name's end beats its start, since orders is more likely ods_orders than orders_bak.
func (s TableSearch) ranks() []rank {
	fields, whole := []IndexField{nameField, notesField, columnsField}, strings.Join(s.Words, "_")
	return []rank{
		{[]string{nameStart + whole + nameEnd}, fields[:1]},
		{[]string{whole + nameEnd}, fields[:1]},
		{[]string{nameStart + whole}, fields[:1]},
		{s.Words, fields[:1]},
		{s.Words, fields[:2]},
		{s.Words, fields},
	}
}

func (r rank) matches(fields map[IndexField]string) bool {
	for _, word := range r.words {
		if !slices.ContainsFunc(r.fields, func(field IndexField) bool { return strings.Contains(strings.ToLower(fields[field]), word) }) {
			return false
		}
	}
	return true
}

// tellingGrams returns the grams of a word that are no part of a longer one.
func tellingGrams(word string) []string {
	var all []string
	wordGrams(word, func(gram string) { all = append(all, gram) })
	return slices.DeleteFunc(slices.Clone(all), func(gram string) bool {
		return slices.ContainsFunc(all, func(other string) bool { return len(other) > len(gram) && strings.Contains(other, gram) })
	})
}

type gramKey struct {
	field IndexField
	gram  string
}

type bitmaps map[gramKey]*big.Int

// required returns the whole values that every hit must have.
func (s TableSearch) required() []gramKey {
	keys := []gramKey{{categoryField, categoryGram(s.CategoryID)}, {OwnerField, s.Owner}, {TagsField, s.Tag}}
	return slices.DeleteFunc(keys, func(key gramKey) bool { return key.gram == "" })
}

func (s TableSearch) loadBitmaps(tx *gorm.DB, ranks []rank) (bitmaps, error) {
	loaded, grams := bitmaps{}, map[string]bool{}
	for _, rank := range ranks {
		for _, word := range rank.words {
			for _, gram := range tellingGrams(word) {
				grams[gram] = true
			}
		}
	}
	var rows []catalogGram
	query := tx.Where("field IN ? AND gram IN ?", ranks[len(ranks)-1].fields, slices.Collect(maps.Keys(grams)))
	for _, key := range s.required() {
		query = query.Or("field = ? AND gram = ?", key.field, key.gram)
	}
	if err := query.Find(&rows).Error; err != nil {
		return nil, err
	}
	for _, row := range rows {
		bitmap, err := row.bitmap()
		if err != nil {
			return nil, err
		}
		bitmap.Lsh(bitmap, uint(row.Block*blockSize))
		loaded[gramKey{row.Field, row.Gram}] = bitmap.Or(bitmap, loaded.of(row.Field, row.Gram))
	}
	return loaded, nil
}

func (b bitmaps) of(field IndexField, gram string) *big.Int {
	return cmp.Or(b[gramKey{field, gram}], new(big.Int))
}

// everything has every bit set.
func everything() *big.Int { return big.NewInt(-1) }

// candidates returns the tables that have all the grams that a rank needs. Some may still lack the words.
func (b bitmaps) candidates(r rank) *big.Int {
	all := everything()
	for _, word := range r.words {
		inAnyField, grams := new(big.Int), tellingGrams(word)
		for _, field := range r.fields {
			inField := everything()
			for _, gram := range grams {
				inField.And(inField, b.of(field, gram))
			}
			inAnyField.Or(inAnyField, inField)
		}
		all.And(all, inAnyField)
	}
	return all
}

type candidate struct {
	id   int64
	rank int
}

// inOrder yields candidates by rank and then id. A table may come once for each rank.
func (s TableSearch) inOrder(index bitmaps, ranks []rank) iter.Seq[candidate] {
	among := everything()
	if s.Among != nil {
		among.SetInt64(0)
		for _, id := range s.Among {
			among.SetBit(among, int(id), 1)
		}
	}
	for _, key := range s.required() {
		among.And(among, index.of(key.field, key.gram))
	}
	return func(yield func(candidate) bool) {
		for position, rank := range ranks {
			left := index.candidates(rank)
			for left.And(left, among); left.Sign() != 0; {
				id := int(left.TrailingZeroBits())
				left.SetBit(left, id, 0)
				if !yield(candidate{int64(id), position}) {
					return
				}
			}
		}
	}
}

// Run returns a page of hits, the best first, and how many it found. It reads only as many tables as fill the page, and
// one more, so it counts no further than that.
func (s TableSearch) Run(tx *gorm.DB) (hits []Hit, found int, err error) {
	ranks := s.ranks()
	index, err := s.loadBitmaps(tx, ranks)
	if err != nil {
		return nil, 0, err
	}
	next, stop := iter.Pull(s.inOrder(index, ranks))
	defer stop()
	wanted, checked := s.Skip+s.Limit+1, map[int64]*Hit{}
	for size := min(wanted+wanted/4, idsAtOnce); len(hits) < wanted; size = min(4*size, idsAtOnce) {
		batch, unchecked := takeCandidates(next, checked, size)
		if len(batch) == 0 {
			break
		}
		if err := s.check(tx, ranks, unchecked, checked); err != nil {
			return nil, 0, err
		}
		for _, candidate := range batch {
			if hit := checked[candidate.id]; hit != nil && hit.rank == candidate.rank {
				hits = append(hits, *hit)
			}
		}
	}
	page := hits[min(s.Skip, len(hits)):min(wanted-1, len(hits))]
	slices.SortStableFunc(page, func(a, b Hit) int { return cmp.Or(a.rank-b.rank, len(a.Name)-len(b.Name)) })
	return page, min(len(hits), wanted), nil
}

// takeCandidates takes as many as hold size tables that have not been checked, and marks those as no hit for now.
func takeCandidates(next func() (candidate, bool), checked map[int64]*Hit, size int) (batch []candidate, unchecked []int64) {
	for len(unchecked) < size {
		candidate, ok := next()
		if !ok {
			break
		}
		if _, seen := checked[candidate.id]; !seen {
			checked[candidate.id], unchecked = nil, append(unchecked, candidate.id)
		}
		batch = append(batch, candidate)
	}
	return batch, unchecked
}

func (s TableSearch) check(tx *gorm.DB, ranks []rank, ids []int64, checked map[int64]*Hit) error {
	var texts []CatalogText
	allowed := s.Filter(tx.Model(&CatalogTable{})).Select("id").Where("id IN ?", ids)
	if err := tx.Where("table_id IN (?)", allowed).Find(&texts).Error; err != nil {
		return err
	}
	for _, text := range texts {
		fields := text.fields()
		if best := slices.IndexFunc(ranks, func(r rank) bool { return r.matches(fields) }); best >= 0 {
			checked[text.TableID] = &Hit{CatalogText: text, rank: best}
		}
	}
	return nil
}
