package models

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

type session struct {
	Hash      string `gorm:"primaryKey"`
	Data      []byte
	ExpiresAt time.Time
}

// Sessions stores sign-in sessions in MaxSync's database, and implements scs.Store. A cookie is valid for this installation only.
type Sessions struct{ db *DB }

// Sessions returns the store of sign-in sessions.
func (db *DB) Sessions() Sessions { return Sessions{db} }

// Find returns a session that has not expired.
func (s Sessions) Find(hash string) (data []byte, found bool, err error) {
	var row session
	result := s.db.read.Where("hash = ? AND expires_at > ?", hash, time.Now()).Find(&row)
	return row.Data, result.RowsAffected > 0, result.Error
}

// Commit stores a session, and clears away those that have expired.
func (s Sessions) Commit(hash string, data []byte, expiry time.Time) error {
	return s.db.Tx(context.Background(), func(tx *gorm.DB) error {
		if err := tx.Delete(&session{}, "expires_at < ?", time.Now()).Error; err != nil {
			return err
		}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&session{Hash: hash, Data: data, ExpiresAt: expiry}).Error
	})
}

// Delete removes a session.
func (s Sessions) Delete(hash string) error {
	return s.db.write.Delete(&session{}, "hash = ?", hash).Error
}

const sessionPurpose = "session value"

// Seal encrypts a value to keep in a session, such as a new API token that the next page is to show.
func (s Sessions) Seal(value string) []byte { return s.db.Seal([]byte(value), sessionPurpose) }

// Unseal decrypts what Seal made.
func (s Sessions) Unseal(sealed []byte) (string, error) {
	value, err := s.db.Unseal(sealed, sessionPurpose)
	return string(value), err
}
