package app

import (
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Repoint is the code of the warning that a person must accept to change the address of a connection whose jobs have loaded
// tables.
const Repoint = "repoint"

// addressKeys are the settings that decide which data a connection leads to.
var addressKeys = []string{"host", "port", "ssh.host", "database", "path", "endpoint", "project", "schema"}

// AddressChangeWarning returns a warning if an edit points a connection at other data, and jobs have already loaded tables
// through it. Otherwise it returns the zero text.
func AddressChangeWarning(tx *gorm.DB, saved models.Connection, edited spec.Connection) (i18n.Text, error) {
	var moves i18n.Text
	for _, change := range ConnectionChanges(saved.Spec, edited) {
		if slices.Contains(addressKeys, change.Key) {
			moves = JoinText(moves, change.Text())
		}
	}
	if saved.ID == 0 || moves.IsZero() {
		return i18n.Text{}, nil
	}
	var jobs []string
	err := tx.Model(&models.Job{}).Where("? OR target_id = ?", models.Reading(saved.ID), saved.ID).
		Where("EXISTS (SELECT 1 FROM runs WHERE job_id = jobs.id AND task = ? AND status = ?)", engine.Sync, models.Succeeded).
		Order("lower(name)").Pluck("name", &jobs).Error
	if err != nil || len(jobs) == 0 {
		return i18n.Text{}, err
	}
	return i18n.New("%s has loaded tables, and would now lead somewhere else. %s These jobs would go there from their next run: %s.", saved.Name, moves, Listed(jobs)), nil
}

func checkRepoint(tx *gorm.DB, change *ConnectionChange) error {
	if slices.Contains(change.Agreed, Repoint) {
		return nil
	}
	warning, err := AddressChangeWarning(tx, change.Saved, change.Definition)
	if warning.IsZero() {
		return err
	}
	return (&fault.Error{Kind: fault.Consent, Message: warning}).WithCode(Repoint).
		WithFix("Agree if the data has moved there. For other data, add a connection under another name.")
}
