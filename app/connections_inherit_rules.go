package app

import (
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// An import adds a connection without anyone choosing its protect rules. Lest it become a way round those of the other
// connections to its source, it starts with theirs, and is given each that they gain.

// propagateRules gives the imported connections the rules that a stored change has added.
func (a *App) propagateRules(tx *gorm.DB, change *ConnectionChange) error {
	// A new imported connection has only the rules of others.
	if len(change.Saved.Spec.Protect) == 0 || change.Saved.Imported && change.Saved.Version == 1 {
		return nil
	}
	allImported, err := AllConnections(tx.Where("imported AND id <> ?", change.Saved.ID))
	if err != nil {
		return err
	}
	for _, imported := range allImported {
		gained := WithoutRules(rulesFor(imported.Spec, change.Saved.Spec), slices.Concat(rulesFor(imported.Spec, change.before), imported.Spec.Protect))
		if len(gained) == 0 {
			continue
		}
		definition := imported.Spec
		definition.Protect = slices.Concat(definition.Protect, gained)
		if err := a.inherit(tx, imported, definition); err != nil {
			return err
		}
		if err := a.Record(tx, AreaConnection, imported.Name, "Was given the new protect rules of %s: %s.", change.Saved.Name, strings.Join(gained, ", ")); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) inherit(tx *gorm.DB, imported models.Connection, definition spec.Connection) error {
	before := imported.Spec
	if err := a.Store.SaveConnection(tx, &imported, definition); err != nil {
		return err
	}
	return updateLingeringOfConnection(tx, before, imported)
}

// InheritedRules returns those of an imported connection's rules that another connection to its source has too.
func InheritedRules(tx *gorm.DB, imported models.Connection) (rules spec.ColumnPatterns, err error) {
	if !imported.Imported {
		return nil, nil
	}
	others, err := AllConnections(tx.Where("id <> ?", imported.ID))
	for _, rule := range imported.Spec.Protect {
		if slices.ContainsFunc(others, func(other models.Connection) bool { return HasRule(rulesFor(imported.Spec, other.Spec), rule) }) {
			rules = append(rules, rule)
		}
	}
	return rules, err
}

func WithoutRules(rules, unwanted spec.ColumnPatterns) spec.ColumnPatterns {
	return slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return HasRule(unwanted, rule) })
}

func HasRule(rules spec.ColumnPatterns, rule string) bool {
	return slices.ContainsFunc(rules, func(other string) bool { return strings.EqualFold(other, rule) })
}

// rulesFor returns another connection's rules, if it reads the same source as an imported one.
func rulesFor(imported, other spec.Connection) spec.ColumnPatterns {
	if sameSource(imported, other) {
		return other.Protect
	}
	return nil
}

// sameSource takes a database of the same name for the same one, since a host has many names.
func sameSource(a, b spec.Connection) bool {
	return a.SameServer(b) || a.Type == b.Type && a.Database != "" && strings.EqualFold(a.Database, b.Database)
}
