package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
)

const (
	changedDays = 7
	// historyEnd is 2025-01-01 00:00 in the source's zone.
	historyEnd  = 1735660800
	secondsADay = 24 * 60 * 60
)

// history returns the table shape "narrow" with perDay rows for each day. Row 1 is the newest, so tables of different sizes have
// the same recent rows.
func history(perDay int) shape {
	created := func(out []byte, g *generator) []byte {
		return strconv.AppendInt(out, historyEnd-1-int64(g.row-1)*secondsADay/int64(perDay), 10)
	}
	s := shape{name: fmt.Sprintf("history%d", perDay), columns: slices.Clone(narrow.columns)}
	s.indexes = "ADD KEY (created_at), ADD KEY (updated_at)"
	for i, c := range s.columns {
		if c.name == "created_at" || c.name == "updated_at" {
			s.columns[i].cell = created
		}
	}
	return s
}

// unchangedHistory returns a generated table of daily rows. The table is cached, so this first undoes any changeHistory of an
// earlier benchmark.
func (b *bench) unchangedHistory(ctx context.Context, perDay, days int) (table, error) {
	t, err := b.generated(ctx, history(perDay), perDay*days)
	if err == nil {
		_, err = b.database.DB.ExecContext(ctx, "UPDATE "+t.name+" SET age = age - 1, updated_at = created_at WHERE updated_at >= ?", historyEnd)
	}
	return t, err
}

// changeHistory changes as many rows as a day has, spread over the last changedDays.
func (b *bench) changeHistory(ctx context.Context, t table, perDay int) error {
	change := "UPDATE " + t.name + " SET age = age + 1, updated_at = UNIX_TIMESTAMP() WHERE id <= ? AND id % ? = 0"
	_, err := b.database.DB.ExecContext(ctx, change, changedDays*perDay, changedDays)
	return err
}
