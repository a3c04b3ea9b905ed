package models

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Connection is a saved source or MaxCompute project. Runner.SaveConnection and DeleteConnection write it.
type Connection struct {
	ID   int64
	Name string
	Type spec.ConnectionType
	// Spec holds no secret, so it is safe to show. DB.Reveal adds them.
	Spec    spec.Connection `gorm:"serializer:json"`
	Secrets []byte          `json:"-"`
	Version int
	// Imported marks one that an import made. It is given each protect rule that a connection to the same source gains.
	Imported bool `json:"-"`
	// FailedVersion is the version that was tested last, if it failed, and else 0.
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

type secrets struct {
	Password        string `json:"password,omitempty"`
	AccessKeySecret string `json:"access_key_secret,omitempty"`
	STSToken        string `json:"sts_token,omitempty"`
}

// destination names every host that a connection's secrets are sent to.
func destination(c spec.Connection) string {
	c = c.WithDefaults()
	return fmt.Sprintf("%q", append([]string{string(c.Type), strings.ToLower(c.Host), fmt.Sprint(c.Port), c.Endpoint, c.TunnelEndpoint, c.ReplicaSet}, c.Hosts...))
}

// Reveal returns a connection's definition with its secrets and defaults.
func (db *DB) Reveal(c Connection) (spec.Connection, error) {
	definition := c.Spec.WithDefaults()
	definition.AllowedHosts = db.credentialsHosts
	if err := db.checkFolder(definition); err != nil {
		return spec.Connection{}, err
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
	definition.Password, definition.AccessKeySecret, definition.STSToken = saved.Password, saved.AccessKeySecret, saved.STSToken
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
	field, given := "password", edited.Password
	if edited.Type == spec.MaxCompute {
		field, given = "access_key_secret", edited.AccessKeySecret
	}
	if given != "" || len(saved.Secrets) == 0 {
		return edited, nil
	}
	if destination(edited) != destination(saved.Spec) {
		return spec.Connection{}, fault.At(field, "The address has changed, so enter this again. A saved secret is only sent to the host that it was saved for.")
	}
	old, err := db.Reveal(saved)
	edited.Password, edited.AccessKeySecret = old.Password, old.AccessKeySecret
	edited.STSToken = cmp.Or(edited.STSToken, old.STSToken)
	return edited, err
}

// Define puts a definition into a row, with its secrets sealed. Those left empty are kept as KeepSecrets allows.
func (db *DB) Define(c *Connection, definition spec.Connection) error {
	definition, err := db.KeepSecrets(*c, definition)
	if err != nil {
		return err
	}
	c.Secrets = nil
	if given := (secrets{definition.Password, definition.AccessKeySecret, definition.STSToken}); given != (secrets{}) {
		plain, err := json.Marshal(given)
		if err != nil {
			return err
		}
		c.Secrets = db.Seal(plain, destination(definition))
	}
	definition.Password, definition.AccessKeySecret, definition.STSToken = "", "", ""
	definition.AllowedHosts = nil
	c.Name, c.Type, c.Spec = definition.Name, definition.Type, definition
	return nil
}

// Examination is the latest trial of a MaxCompute connection's project on scratch tables.
type Examination struct {
	ConnectionID      int64 `gorm:"primaryKey;autoIncrement:false"`
	ConnectionVersion int
	AskedAt           time.Time
	// FinishedAt is nil while it goes on. Report then holds what has been tried so far, of ExpectedSteps.
	FinishedAt    *time.Time
	ExpectedSteps int
	Report        probe.Report `gorm:"serializer:json"`
}
