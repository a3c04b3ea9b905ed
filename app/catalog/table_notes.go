package catalog

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Notes is what people write about a table. A nil field keeps its saved value.
type Notes struct {
	Owner       *string   `json:"owner,omitempty"`
	Description *string   `json:"description,omitempty"`
	Tags        *[]string `json:"tags,omitempty"`
}

// Limits of Notes. The lengths are in characters.
const (
	maxTags        = 30
	maxDescription = 10_000
)

func isLabel(text string) bool {
	return utf8.RuneCountInString(text) <= app.MaxLabelLength && !strings.ContainsFunc(text, unicode.IsControl)
}

func (n Notes) applyTo(table *models.CatalogTable) error {
	var problems fault.Fields
	if n.Owner != nil {
		table.AssignedOwner = models.Storable(strings.TrimSpace(*n.Owner))
		if !isLabel(table.AssignedOwner) {
			problems.Add("owner", "Give one line of at most %d characters.", app.MaxLabelLength)
		}
	}
	if n.Description != nil {
		table.Description = models.Storable(strings.TrimSpace(strings.ReplaceAll(*n.Description, "\r\n", "\n")))
		if utf8.RuneCountInString(table.Description) > maxDescription {
			problems.Add("description", "This can be at most %d characters long.", maxDescription)
		}
	}
	if n.Tags != nil {
		table.Tags = splitTags(*n.Tags)
		isInvalid := func(tag string) bool { return !isLabel(tag) || strings.Contains(tag, `"`) }
		if len(table.Tags) > maxTags || slices.ContainsFunc(table.Tags, isInvalid) {
			problems.Add("tags", "Give at most %d tags, each of at most %d characters and with no double quote.", maxTags, app.MaxLabelLength)
		}
	}
	return problems.Err()
}

// splitTags splits tags at English and Chinese commas, and returns them in lower case, sorted and without duplicates.
func splitTags(given []string) (tags []string) {
	text := models.Storable(strings.ToLower(strings.Join(given, ",")))
	for tag := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",，、", r) }) {
		tag = strings.TrimSpace(tag)
		if tag != "" {
			tags = append(tags, tag)
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func (s Tables) changeTable(ctx context.Context, role models.Role, name string, work func(*gorm.DB, models.CatalogTable) error) error {
	return s.app.Change(ctx, role, func(tx *gorm.DB) error {
		table, err := tableNamed(tx, name)
		if err != nil {
			return err
		}
		return work(tx, table)
	})
}

// SaveNotes changes a table's owner, description or tags.
func (s Tables) SaveNotes(ctx context.Context, name string, notes Notes) error {
	return s.changeTable(ctx, models.Editor, name, func(tx *gorm.DB, table models.CatalogTable) error {
		if err := notes.applyTo(&table); err != nil {
			return err
		}
		return errors.Join(models.SaveNotes(tx, table), s.app.Record(tx, app.AreaTable, fullName(table), "Changed the table's notes."))
	})
}

// SetFavourite adds a table to the caller's favourites, or removes it from them.
func (s Tables) SetFavourite(ctx context.Context, name string, favourite bool) error {
	return s.changeTable(ctx, models.Viewer, name, func(tx *gorm.DB, table models.CatalogTable) error {
		star := &models.Favourite{PersonID: app.Actor(ctx).ID, TableID: table.ID}
		if !favourite {
			return tx.Delete(star).Error
		}
		return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(star).Error
	})
}

// Forget removes a table and its notes from the catalog. It is allowed only once MaxCompute no longer has the table.
func (s Tables) Forget(ctx context.Context, name string) error {
	return s.changeTable(ctx, models.Editor, name, func(tx *gorm.DB, table models.CatalogTable) error {
		if table.GoneAt == nil {
			return fault.New(fault.Conflict, "MaxCompute still has %s, so it stays in the catalog.", table.Name)
		}
		return errors.Join(
			models.ForgetTables(tx, "id = ?", table.ID),
			s.app.Record(tx, app.AreaTable, fullName(table), "Removed the table from the catalog."),
		)
	})
}
