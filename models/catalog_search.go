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
	// CategoryID limits the search to the tables in or below a category. Owner and Tag, unless empty, limit it further.
	CategoryID int64
	Owner, Tag string
	// Among, unless it is nil, limits the search to these table ids.
	Among []int64
	// Filter adds conditions that the index cannot answer to a query of catalog_tables.
	Filter      func(*gorm.DB) *gorm.DB
	Skip, Limit int
}

// Hit is a table that a search found.
type Hit struct {
	CatalogText
	rank int
}

// rank is one level of relevance. A table has this rank if each of the words occurs in one of the fields.
type rank struct {
	words  []string
	fields []IndexField
}

// ranks lists the levels of relevance, the best first. A match at the end of a name beats one at its start, because a search for
// orders more likely means ods_orders than orders_bak.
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

// longestGrams returns the grams of a word that are not contained in a longer gram. The shorter ones would narrow a search no
// further.
func longestGrams(word string) []string {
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

// required returns the index keys of the category, table owner and tag that every hit must have.
func (s TableSearch) required() []gramKey {
	keys := []gramKey{{categoryField, categoryGram(s.CategoryID)}, {OwnerField, s.Owner}, {TagsField, s.Tag}}
	return slices.DeleteFunc(keys, func(key gramKey) bool { return key.gram == "" })
}

func (s TableSearch) loadBitmaps(tx *gorm.DB, ranks []rank) (bitmaps, error) {
	loaded, grams := bitmaps{}, map[string]bool{}
	for _, rank := range ranks {
		for _, word := range rank.words {
			for _, gram := range longestGrams(word) {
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

// everything returns a bitmap that matches all tables.
func everything() *big.Int { return big.NewInt(-1) }

// candidates returns the tables that have all the grams of a rank's words. Some may not have the words themselves, so check must
// confirm them.
func (b bitmaps) candidates(r rank) *big.Int {
	all := everything()
	for _, word := range r.words {
		inAnyField, grams := new(big.Int), longestGrams(word)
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

// Run returns a page of hits, the best first, and the number of hits found. It stops one hit past the page, so found tells whether
// there is a next page, not the total.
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

// takeCandidates takes candidates until size of them are tables that have not been checked. It enters those in checked as nil,
// which means no hit.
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
