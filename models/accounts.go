package models

import (
	"slices"
	"time"

	"github.com/maxsync/maxsync/i18n"
)

// Role is what a user may do: a viewer may do the least, an editor more, and an admin everything.
type Role string

// The roles that a person can have, from the least to the most privileged.
const (
	Viewer Role = "viewer" // reads, but sees no values of rows
	Editor Role = "editor" // jobs, runs and previews
	Admin  Role = "admin"  // people, connections and protect rules
)

// Roles lists the roles, the weakest first.
var Roles = []Role{Viewer, Editor, Admin}

// Allows reports whether the role is at least the needed role.
func (r Role) Allows(needed Role) bool { return slices.Index(Roles, r) >= slices.Index(Roles, needed) }

// Person is someone who can sign in.
type Person struct {
	ID int64 `json:"id"`
	// Login is in lower case.
	Login string `json:"login"`
	Name  string `json:"name"`
	Role  Role   `json:"role"`
	// PasswordHash is empty for someone who signs in only by links.
	PasswordHash []byte `json:"-"`
	// SessionEpoch is copied into each of the person's sessions. Raising it signs the person out everywhere.
	SessionEpoch int64      `json:"-"`
	CreatedAt    time.Time  `json:"created_at"`
	SignedInAt   *time.Time `json:"signed_in_at,omitempty"`
	// TokenExpiresAt is set while the person acts through an API token.
	TokenExpiresAt time.Time `json:"-" gorm:"-"`
}

// LinkKind is what following a one-time link does.
type LinkKind string

// The kinds of link.
const (
	SetupLink      LinkKind = "setup"      // makes the first account
	InvitationLink LinkKind = "invitation" // makes an account
	ResetLink      LinkKind = "reset"      // sets a person's password
	SignInLink     LinkKind = "sign_in"    // signs a person in
)

// Link is a one-time link, such as an invitation or a password reset. Only the hash of its secret is stored.
type Link struct {
	ID   int64    `json:"id"`
	Hash string   `json:"-"`
	Kind LinkKind `json:"kind"`
	// Role is that of the account that the link makes.
	Role Role `json:"role,omitempty"`
	// Note says whom an invitation is for.
	Note string `json:"note,omitempty"`
	// Person is the account whose password the link resets, or which it signs in.
	PersonID *int64  `json:"-"`
	Person   *Person `json:"-" gorm:"->"`
	// MakerID is the admin who made the link. The link stops working if that person is no longer an admin.
	MakerID   *int64    `json:"-"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Token lets a program use the API for a person. Only the hash of its secret is kept.
type Token struct {
	ID   int64  `json:"id"`
	Hash string `json:"-"`
	Name string `json:"name"`
	// Role is the token's highest role. A token never has a higher role than its person has now.
	Role      Role       `json:"role"`
	PersonID  int64      `json:"-"`
	Person    *Person    `json:"person,omitempty" gorm:"->"`
	CreatedAt time.Time  `json:"created_at"`
	ExpiresAt time.Time  `json:"expires_at"`
	UsedAt    *time.Time `json:"used_at,omitempty"`
}

// PasswordAttempt is a recent sign-in attempt that has not been found correct. Attempts are counted to throttle guessing.
type PasswordAttempt struct {
	ID int64
	// Login is hashed, because people sometimes type their password into the login field.
	Login   string
	Address string
	At      time.Time
}

// AuditEntry records that someone changed something, or looked at rows.
type AuditEntry struct {
	ID int64     `json:"id"`
	At time.Time `json:"at"`
	// Actor is the person's login, not an id, so the entry still names the person after the account is deleted.
	Actor   string `json:"actor"`
	Address string `json:"address,omitempty"`
	// Area is the kind of thing, such as "job", and Subject is its name.
	Area    string    `json:"area"`
	Subject string    `json:"subject"`
	Summary i18n.Text `json:"summary" gorm:"serializer:json"`
}
