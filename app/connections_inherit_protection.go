package app

import (
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// A DataX import creates connections without anyone choosing their protect rules. Such a connection must not become a way to read
// protected columns. So it starts with the rules of the other connections to the same source, and is later given every rule that
// those connections gain.

// propagateRules adds the protect rules that a saved connection has just gained to the imported connections of the same source.
func (a *App) propagateRules(tx *gorm.DB, change *ConnectionChange) error {
	// A connection that has just been imported has only inherited protect rules, so it has none to pass on.
	justImported := change.Saved.Imported && change.Saved.Version == 1
	if len(change.Saved.Spec.Protect) == 0 || justImported {
		return nil
	}
	allImported, err := AllConnections(tx.Where("imported AND id <> ?", change.Saved.ID))
	if err != nil {
		return err
	}
	for _, imported := range allImported {
		known := slices.Concat(rulesFor(imported.Spec, change.before), imported.Spec.Protect)
		gained := WithoutRules(rulesFor(imported.Spec, change.Saved.Spec), known)
		if len(gained) == 0 {
			continue
		}
		definition := imported.Spec
		definition.Protect = slices.Concat(definition.Protect, gained)
		if err := a.inherit(tx, imported, definition); err != nil {
			return err
		}
		err = a.Record(tx, AreaConnection, imported.Name,
			"Was given the new protect rules of %s: %s.", change.Saved.Name, strings.Join(gained, ", "))
		if err != nil {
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

// InheritedRules returns the protect rules that an imported connection shares with any other connection to the same source.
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

// rulesFor returns the protect rules of other if it reads the same source as the imported connection, and otherwise nil.
func rulesFor(imported, other spec.Connection) spec.ColumnPatterns {
	if sameSource(imported, other) {
		return other.Protect
	}
	return nil
}

// sameSource reports whether two connections may read the same data. Databases with the same name count as the same even on
// different hosts, because one host can have many names.
func sameSource(a, b spec.Connection) bool {
	sameDatabase := a.Type == b.Type && a.Database != "" && strings.EqualFold(a.Database, b.Database)
	return a.SameServer(b) || sameDatabase
}
