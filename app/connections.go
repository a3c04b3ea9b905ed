package app

import (
	"context"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Connections is the saved sources and MaxCompute projects. No method returns a secret.
type Connections struct{ app *App }

// Connections returns the saved connections.
func (a *App) Connections() Connections { return Connections{a} }

// ConnectionEdit is a request to create or change a connection. A secret that is left empty keeps its saved value.
type ConnectionEdit struct {
	// Name and Version identify the saved connection that is being edited. Name is empty for a new connection.
	Name       string          `json:"-"`
	Version    int             `json:"version,omitempty"`
	Definition spec.Connection `json:"definition"`
	// ForgetSecrets makes an empty secret mean "no secret" instead of "keep the saved one", for a user that has no password.
	ForgetSecrets bool `json:"forget_secrets,omitempty"`
	// Agreed lists the warnings that the person has accepted. The only such warning is Repoint.
	Agreed []string `json:"agreed,omitempty"`
}

var connectionListing = Listing{
	Search: []string{"name"},
	Sorts:  map[string]string{"name": "lower(name)", "type": "type", "updated": "updated_at"},
	Order:  "name",
}

// List returns connections. They sort by "name", "type" or "updated".
func (s Connections) List(ctx context.Context, q Query) (Page[models.Connection], error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return Page[models.Connection]{}, err
	}
	return FindPage[models.Connection](s.app.DB.Read(ctx), connectionListing, q)
}

// All returns every connection, by name, for a form to offer.
func (s Connections) All(ctx context.Context) ([]models.Connection, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	return AllConnections(s.app.DB.Read(ctx))
}

func AllConnections(tx *gorm.DB) (all []models.Connection, err error) {
	err = tx.Order("lower(name)").Find(&all).Error
	return all, err
}

// Get returns one connection.
func (s Connections) Get(ctx context.Context, name string) (models.Connection, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return models.Connection{}, err
	}
	return models.ConnectionByName(s.app.DB.Read(ctx), name)
}

// Save creates or changes a connection, without testing the connection.
func (s Connections) Save(ctx context.Context, edit ConnectionEdit) (models.Connection, error) {
	change, err := s.prepare(ctx, edit, spec.Connection.Validate)
	if err != nil {
		return models.Connection{}, err
	}
	change.Saved.Version, change.Agreed = edit.Version, edit.Agreed
	if err := s.app.CommitBatch(ctx, &Batch{Connections: []*ConnectionChange{change}}); err != nil {
		return models.Connection{}, err
	}
	return change.Saved, nil
}

// ConnectionChange is a connection in a Batch.
type ConnectionChange struct {
	Place string
	// Saved is the connection as it is in the database. For a new connection it is zero until the batch is committed.
	Saved models.Connection
	// Definition is the new definition, with all of its secrets.
	Definition spec.Connection
	// before is the definition that was replaced. It is set when the change is stored.
	before spec.Connection
	Agreed []string
}

func (s Connections) prepare(
	ctx context.Context, edit ConnectionEdit, check func(spec.Connection) error,
) (change *ConnectionChange, err error) {
	if err := Require(ctx, models.Admin); err != nil {
		return nil, err
	}
	var problems fault.Fields
	problems.Include("", check(edit.Definition))
	for _, credential := range edit.Definition.Credentials() {
		if *credential.Env != "" {
			problems.Add(credential.Key+"_env", "The server never reads environment variables. Give %s itself.", i18n.Setting(credential.Key))
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	change = &ConnectionChange{}
	if edit.Name != "" {
		if change.Saved, err = models.ConnectionByName(s.app.DB.Read(ctx), edit.Name); err != nil {
			return nil, err
		}
	}
	if edit.ForgetSecrets {
		change.Saved.Secrets = nil
	}
	change.Definition, err = s.app.WithSavedSecrets(change.Saved, edit.Definition)
	return change, err
}

var tlsStrength = []spec.TLSMode{spec.TLSDisabled, spec.TLSPreferred, spec.TLSRequired, spec.TLSVerifyCA, spec.TLSVerifyIdentity}

// WithSavedSecrets fills the empty secrets of an edited connection with the saved ones. It refuses if the edit would send a saved
// secret to another host, or over weaker TLS.
func (a *App) WithSavedSecrets(saved models.Connection, edited spec.Connection) (spec.Connection, error) {
	if saved.ID != 0 && saved.Type != edited.Type {
		return edited, fault.At("type", "The type of a saved connection cannot change. Add a new connection instead.")
	}
	complete, err := a.DB.KeepSecrets(saved, edited)
	if err != nil {
		return edited, err
	}
	was, is := slices.Index(tlsStrength, saved.Spec.WithDefaults().TLS), slices.Index(tlsStrength, edited.WithDefaults().TLS)
	verified := was >= slices.Index(tlsStrength, spec.TLSVerifyCA)
	otherAuthority := verified && !slices.Equal(strings.Fields(saved.Spec.TLSCA), strings.Fields(edited.TLSCA))
	weaker := is < was || otherAuthority
	if complete.Password != edited.Password && weaker {
		return edited, fault.At("password", "TLS is now weaker, or trusts another authority, so enter this again.")
	}
	if complete.Type.Driver().Target && complete.KeySource != spec.EnvironmentKeys && complete.AccessKeySecret == "" {
		return edited, fault.At("access_key_secret", "This is required.")
	}
	// A connection with no host key is tested only to fetch the bastion's host key, which needs no login.
	if bastion := complete.SSH; bastion.HostKey != "" && bastion.PrivateKey+bastion.Password == "" {
		return edited, fault.At("ssh.private_key", "Give the bastion's private key, or its password.")
	}
	return complete, nil
}

func (a *App) storeConnection(tx *gorm.DB, change *ConnectionChange) error {
	before := change.Saved
	change.before = before.Spec
	if before.ID != 0 {
		if err := checkConnectionVersion(tx, before); err != nil {
			return err
		}
		if err := checkRepoint(tx, change); err != nil {
			return err
		}
		// Clear the stored secrets, because the definition already holds every secret that is to be kept.
		if err := tx.Model(&change.Saved).UpdateColumn("secrets", nil).Error; err != nil {
			return err
		}
	}
	if err := a.Store.SaveConnection(tx, &change.Saved, change.Definition); err != nil {
		return AtPath(change.Place, err)
	}
	if before.ID == 0 {
		if err := a.Hooks.ConnectionCreated.call(tx, change.Saved); err != nil {
			return err
		}
		return a.Record(tx, AreaConnection, change.Saved.Name, "Created the connection.")
	}
	if before.Name != change.Saved.Name {
		if err := a.Hooks.ConnectionRenamed.call(tx, Rename{before.Name, change.Saved.Name}); err != nil {
			return err
		}
	}
	if err := updateLingeringOfConnection(tx, before.Spec, change.Saved); err != nil {
		return err
	}
	if keys := ChangedKeys(before.Spec, change.Saved.Spec); keys != nil {
		return a.Record(tx, AreaConnection, change.Saved.Name, "Changed %s.", i18n.Settings(keys))
	}
	return a.Record(tx, AreaConnection, change.Saved.Name, "Saved the connection's secrets.")
}

func checkConnectionVersion(tx *gorm.DB, opened models.Connection) error {
	current, err := models.Take[models.Connection](tx.Where("id = ?", opened.ID), "There is no connection named %s.", opened.Name)
	if err != nil || current.Version == opened.Version {
		return err
	}
	var last models.AuditEntry
	entries := tx.Where("area = ? AND subject = ?", AreaConnection, current.Name)
	if err := entries.Order("id DESC").Limit(1).Find(&last).Error; err != nil {
		return err
	}
	return errStale(last.Actor, current.Name, current.Version)
}

func errStale(who, name string, version int) error {
	return fault.New(fault.Conflict, "%s has changed %s since you opened it: it is now at version %s.", who, name, version).
		WithFix("Open it again, and make your change to that version.")
}

// Delete removes a connection that no job uses.
func (s Connections) Delete(ctx context.Context, name string) error {
	return s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		connection, err := models.ConnectionByName(tx, name)
		if err != nil {
			return err
		}
		if err := s.app.Hooks.DeletingConnection.call(tx, connection); err != nil {
			return err
		}
		if err := models.ForgetTables(tx, "connection_id = ?", connection.ID); err != nil {
			return err
		}
		if err := s.app.Store.DeleteConnection(tx, connection.ID); err != nil {
			return err
		}
		return s.app.Record(tx, AreaConnection, connection.Name, "Deleted the connection.")
	})
}
