package soak

import (
	"crypto/md5"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
)

// expected is what the targets must hold of the days that have ended, which the source forgets.
type expected struct {
	// rows is by the query that must give them.
	rows     map[string][]string
	archived versions
}

func newExpected() expected { return expected{rows: map[string][]string{}} }

func (e expected) addDay(shop *shop, date string) {
	const partition = "DATE_FORMAT(FROM_UNIXTIME(made + 28800), '%Y%m%d')"
	add := func(table string, rows ...string) {
		query := "SELECT * FROM " + table
		e.rows[query] = append(e.rows[query], rows...)
	}
	events := func(more string) []string {
		return shop.rows("SELECT CONCAT_WS('|', id, day, made"+more+") FROM events WHERE day = ?", date)
	}
	add("appended", events("")...)
	add("daily", events(", day")...)
	add("keyed", events(", "+partition)...)
	add("keyless", shop.rows("SELECT CONCAT_WS('|', page, made, "+partition+") FROM clicks WHERE "+partition+" = ?", date)...)
	add("totals", strconv.Itoa(len(events("")))+"|"+date)
	add("marks", date)
}

// target returns a query's rows in order, as cells between bars.
func (s *soak) target(query string) (rows []string) {
	for _, row := range s.project.Query(s.t, query) {
		rows = append(rows, strings.Join(row, "|"))
	}
	slices.Sort(rows)
	return rows
}

func (s *soak) checkDays() {
	for query, want := range s.want.rows {
		require.Equal(s.t, slices.Sorted(slices.Values(want)), s.target(query), query)
	}
}

// checkOrders holds each target to a state that the source's rows had between two readings of it. If nothing was
// written in between, that is the source itself.
func (s *soak) checkOrders(before versions) {
	loaded := map[string]versions{}
	for _, table := range []string{"copy", "mirror", "archive", "live"} {
		loaded[table] = s.loadedOrders(table)
	}
	// The source is read last, since a stream may load more at any time.
	after := s.shop.orders()
	lastID := slices.Max(slices.Collect(maps.Keys(before)))
	for table, have := range loaded {
		for id, version := range before {
			newest, lives := after[id]
			if loaded, ok := have[id]; lives && (!ok || loaded < version || loaded > newest) {
				s.t.Fatalf("%s: order %d went from version %d to %d, but is at %d (present: %t)", table, id, version, newest, loaded, ok)
			}
		}
		if table == "archive" {
			s.checkArchive(have)
			continue
		}
		for id := range have {
			if _, lived := before[id]; !lived && id <= lastID {
				s.t.Fatalf("%s still has order %d, which was deleted before its run", table, id)
			}
		}
	}
}

func (s *soak) checkArchive(have versions) {
	for id, version := range s.want.archived {
		if loaded, ok := have[id]; !ok || loaded < version {
			s.t.Fatalf("archive has lost version %d of order %d", version, id)
		}
	}
	s.want.archived = have
}

// loadedOrders also checks that each order is there once, whole, and in its own partition.
func (s *soak) loadedOrders(table string) versions {
	loaded := versions{}
	for _, row := range s.project.Query(s.t, "SELECT * FROM "+table) {
		id, made := number(row[0]), int64(number(row[2]))
		_, twice := loaded[id]
		mixed := row[3] != fmt.Sprintf("%x", md5.Sum([]byte(strings.Join(row[:3], "|"))))
		misplaced := table != "copy" && table != "live" && row[len(row)-1] != dateOf(made)
		if twice || mixed || misplaced {
			s.t.Fatalf("%s: %q is doubled: %t, mixed: %t, misplaced: %t", table, row, twice, mixed, misplaced)
		}
		loaded[id] = number(row[1])
	}
	return loaded
}
