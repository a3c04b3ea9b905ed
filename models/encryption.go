package models

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault"
)

// KeyFile is the name of the secret key in the data directory. Its content is what MAXSYNC_SECRET_KEY takes.
const KeyFile = "secret.key"

const (
	minKeyLength   = 32
	maskKeySetting = "mask_key"
)

// Setting is a named value that applies to the whole installation.
type Setting struct {
	Name  string `gorm:"primaryKey"`
	Value []byte
}

// Seal encrypts a secret. Unseal decrypts it only when given the same purpose, so purpose should name where the secret may be
// sent.
func (db *DB) Seal(secret []byte, purpose string) []byte {
	return db.cipher.Seal(nil, nil, secret, []byte(purpose))
}

// Unseal decrypts what Seal made.
func (db *DB) Unseal(sealed []byte, purpose string) ([]byte, error) {
	secret, err := db.cipher.Open(nil, nil, sealed, []byte(purpose))
	if err != nil {
		return nil, fault.New(fault.Invalid, "A saved secret cannot be read.").WithFix("An admin must enter it again.")
	}
	return secret, nil
}

// loadKeys sets up encryption with the secret key. The mask key is stored encrypted, so decrypting it also verifies the secret
// key.
func (db *DB) loadKeys(tx *gorm.DB, key string) (err error) {
	var stored Setting
	if err := tx.Where("name = ?", maskKeySetting).Find(&stored).Error; err != nil {
		return err
	}
	isNew := stored.Value == nil
	if key == "" {
		if key, err = db.readKeyFile(isNew); err != nil {
			return err
		}
	}
	if db.cipher, err = newCipher(strings.TrimSpace(key)); err != nil {
		return err
	}
	if isNew {
		db.MaskKey = []byte(randomKey())
		return tx.Create(&Setting{Name: maskKeySetting, Value: db.Seal(db.MaskKey, maskKeySetting)}).Error
	}
	if db.MaskKey, err = db.Unseal(stored.Value, maskKeySetting); err != nil {
		return db.adviseOnKey(fault.New(fault.Invalid, "The secret key is not the one that this database was made with."))
	}
	return nil
}

func (db *DB) readKeyFile(mayCreate bool) (string, error) {
	path := filepath.Join(db.Dir, KeyFile)
	key, err := os.ReadFile(path)
	switch {
	case err == nil && len(key) > 0:
		return string(key), nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", errDataDirectory(db.Dir, err)
	case !mayCreate:
		return "", db.adviseOnKey(fault.New(fault.Invalid, "The secret key of this database is missing."))
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_SYNC, 0o600)
	if err != nil {
		return "", errDataDirectory(db.Dir, err)
	}
	made := randomKey()
	_, err = file.WriteString(made + "\n")
	return made, errors.Join(err, file.Close())
}

func (db *DB) adviseOnKey(problem *fault.Error) error {
	return problem.WithFix("Put the original key back in %s, or set MAXSYNC_SECRET_KEY to it. Every machine needs the same key.", filepath.Join(db.Dir, KeyFile))
}

func randomKey() string { return rand.Text() + rand.Text() }

func newCipher(key string) (cipher.AEAD, error) {
	if len(key) < minKeyLength {
		return nil, fault.New(fault.Invalid, "The secret key must be at least %d characters long.", minKeyLength).
			WithFix("Make one with: openssl rand -hex 32")
	}
	digest := sha256.Sum256([]byte(key))
	block, err := aes.NewCipher(digest[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
