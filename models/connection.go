package models

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Connection is a saved source or MaxCompute project. Package app/jobstore writes it.
type Connection struct {
	ID   int64
	Name string
	Type spec.ConnectionType
	// Spec holds no secret, so it is safe to show. DB.Decrypt returns it with the secrets added.
	Spec    spec.Connection `gorm:"serializer:json"`
	Secrets []byte          `json:"-"`
	Version int
	// Imported marks a connection that a DataX import created. It inherits each protect rule that is added to another connection
	// to the same source.
	Imported bool `json:"-"`
	// FailedVersion is the version of the connection whose last test failed, or 0 if the last test passed.
	FailedVersion int `json:"-"`
	CreatedAt     time.Time
	UpdatedAt     time.Time
}

// Failing reports whether a connection, as it is now, failed its last test.
func (c Connection) Failing() bool { return c.FailedVersion != 0 && c.FailedVersion == c.Version }

// ConnectionByName finds a connection, ignoring case.
func ConnectionByName(tx *gorm.DB, name string) (Connection, error) {
	return Take[Connection](tx.Where("lower(name) = lower(?)", Storable(name)), "There is no connection named %s.", name)
}

// secrets holds a connection's passwords and keys, by their key names in a job file.
type secrets map[string]string

// destination identifies every host that a connection's secrets are sent to or through. The secrets are encrypted for this
// destination, so they cannot be decrypted after the host is changed.
func destination(c spec.Connection) string {
	c = c.WithDefaults()
	hosts := []string{string(c.Type), strings.ToLower(c.Host), fmt.Sprint(c.Port), c.Endpoint, c.TunnelEndpoint, c.ReplicaSet}
	return fmt.Sprintf("%q", append(hosts, c.Hosts...)) + bastionOf(c)
}

// bastionOf identifies a connection's SSH bastion by its address and its pinned host keys, because another key means another
// machine.
func bastionOf(c spec.Connection) string {
	if c.SSH.IsZero() {
		return ""
	}
	names := []string{strings.ToLower(c.SSH.Address())}
	for _, pin := range c.SSH.Pins() {
		names = append(names, pin.Fingerprint)
	}
	return fmt.Sprintf("%q", names)
}

// Decrypt returns a connection's definition with its secrets decrypted and its defaults filled in.
func (db *DB) Decrypt(c Connection) (spec.Connection, error) {
	definition := c.Spec.WithDefaults()
	definition.AllowedHosts = db.credentialsHosts
	if err := db.checkFolder(definition); err != nil {
		return spec.Connection{}, err
	}
	if definition.Driver().Events && c.ID != 0 {
		var err error
		if definition.Spool, err = db.SpoolDir(c); err != nil {
			return spec.Connection{}, err
		}
	}
	if len(c.Secrets) == 0 {
		return definition, nil
	}
	plain, err := db.Unseal(c.Secrets, destination(definition))
	if err != nil {
		return spec.Connection{}, err
	}
	var saved secrets
	err = json.Unmarshal(plain, &saved)
	for _, credential := range definition.Credentials() {
		if credential.Secret {
			*credential.Value = saved[credential.Key]
		}
	}
	return definition, err
}

// KeepSecrets fills the secrets that an edit left empty from the saved connection, which is zero for a new one.
// It refuses if the edit would send them to another host.
func (db *DB) KeepSecrets(saved Connection, edited spec.Connection) (spec.Connection, error) {
	if err := db.checkFolder(edited); err != nil {
		return spec.Connection{}, err
	}
	if edited.KeySource == spec.EnvironmentKeys {
		edited.AllowedHosts = db.credentialsHosts
		return edited, edited.CheckEndpoints()
	}
	if len(saved.Secrets) == 0 {
		return edited, nil
	}
	field, given := "password", edited.Password
	if edited.Driver().Target {
		field, given = "access_key_secret", edited.AccessKeySecret
	}
	lacksBastions := !edited.SSH.IsZero() && edited.SSH.PrivateKey+edited.SSH.Password == ""
	// If the saved secrets cannot be decrypted, because the secret key was lost, the edit may still replace them.
	old, err := db.Decrypt(saved)
	if err != nil && (given == "" || lacksBastions) {
		return spec.Connection{}, err
	}
	edited.Spool = old.Spool
	var problems fault.Fields
	enterAgain := func(field string) {
		problems.Add(field, "The address has changed, so enter this again. A saved secret is only sent to the host that it was saved for.")
	}
	if given == "" && old.Password+old.AccessKeySecret+old.STSToken != "" {
		if destination(edited) != destination(old) {
			enterAgain(field)
		}
		edited.Password, edited.AccessKeySecret, edited.STSToken = old.Password, old.AccessKeySecret, cmp.Or(edited.STSToken, old.STSToken)
	}
	switch bastion, isSame := &edited.SSH, bastionOf(edited) == bastionOf(old); {
	case isSame && (lacksBastions || bastion.PrivateKey == old.SSH.PrivateKey):
		bastion.PrivateKey, bastion.Password = old.SSH.PrivateKey, cmp.Or(bastion.Password, old.SSH.Password)
		bastion.Passphrase = cmp.Or(bastion.Passphrase, old.SSH.Passphrase)
	case lacksBastions && old.SSH.PrivateKey != "":
		enterAgain("ssh.private_key")
	case lacksBastions && old.SSH.Password != "":
		enterAgain("ssh.password")
	}
	if err := problems.Err(); err != nil {
		return spec.Connection{}, err
	}
	return edited, nil
}

// Define stores a definition in a connection's row, and encrypts its secrets. Secrets that are left empty are kept, if KeepSecrets
// allows.
func (db *DB) Define(c *Connection, definition spec.Connection) error {
	definition, err := db.KeepSecrets(*c, definition)
	if err != nil {
		return err
	}
	if definition.Driver().Events && definition.Password == "" {
		definition.Password = rand.Text()
	}
	c.Secrets = nil
	given := secrets{}
	for _, credential := range definition.Credentials() {
		if credential.Secret && *credential.Value != "" {
			given[credential.Key], *credential.Value = *credential.Value, ""
		}
	}
	if len(given) > 0 {
		plain, err := json.Marshal(given)
		if err != nil {
			return err
		}
		c.Secrets = db.Seal(plain, destination(definition))
	}
	definition.AllowedHosts, definition.Peers, definition.Spool = nil, nil, ""
	c.Name, c.Type, c.Spec = definition.Name, definition.Type, definition
	return nil
}

// Examination is the latest result of maxsync doctor for a MaxCompute connection, which tries each feature on scratch tables.
type Examination struct {
	ConnectionID      int64 `gorm:"primaryKey;autoIncrement:false"`
	ConnectionVersion int
	AskedAt           time.Time
	// FinishedAt is nil while the examination is running. Report then holds the steps done so far, out of ExpectedSteps.
	FinishedAt    *time.Time
	ExpectedSteps int
	Report        probe.Report `gorm:"serializer:json"`
}
