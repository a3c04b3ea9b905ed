package models

import (
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine/spec"
)

// PeerIDs are the ids of the connections, besides its main source, through which a job reads shards. They are stored as text such
// as ",4,7,", so that a list of jobs or runs needs no join, and Reading can find an id with LIKE.
type PeerIDs []int64

// GormDataType keeps GORM from taking the list for a relation.
func (PeerIDs) GormDataType() string { return "string" }

// Value implements driver.Valuer.
func (p PeerIDs) Value() (driver.Value, error) {
	text := ""
	for _, id := range p {
		text += fmt.Sprint(",", id)
	}
	if text != "" {
		text += ","
	}
	return text, nil
}

// Scan implements sql.Scanner.
func (p *PeerIDs) Scan(stored any) error {
	text, _ := stored.(string)
	*p = nil
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		id, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return err
		}
		*p = append(*p, id)
	}
	return nil
}

// Reading returns the SQL condition for the jobs or runs that read a connection, as their main source or for some shards.
func Reading(connectionID int64) clause.Expr {
	return gorm.Expr("(source_id = ? OR peer_ids LIKE ?)", connectionID, fmt.Sprint("%,", connectionID, ",%"))
}

// Peers loads the connections of a job's shards on other servers.
func (j Job) Peers(tx *gorm.DB) (peers []Connection, err error) {
	if len(j.PeerIDs) > 0 {
		err = tx.Session(&gorm.Session{NewDB: true}).Find(&peers, "id IN ?", []int64(j.PeerIDs)).Error
	}
	return peers, err
}

// Protect returns the protect rules of all the connections that a job reads. The job has its Source loaded.
func (j Job) Protect(tx *gorm.DB) (spec.ColumnPatterns, error) {
	peers, err := j.Peers(tx)
	if err != nil {
		return nil, err
	}
	joined, err := j.Source.Spec.Reading(j.Spec.Source, Specs(peers))
	return joined.Protect, err
}

// Specs returns the definitions of some connections, without their secrets.
func Specs(connections []Connection) []spec.Connection {
	specs := make([]spec.Connection, len(connections))
	for i, connection := range connections {
		specs[i] = connection.Spec
	}
	return specs
}

// DecryptSource returns a source's connection with its secrets decrypted, together with the connections of its shards on other servers.
func (db *DB) DecryptSource(tx *gorm.DB, own Connection, source spec.Source) (spec.Connection, error) {
	decrypted, err := db.Decrypt(own)
	if err != nil {
		return decrypted, err
	}
	peers, err := db.DecryptPeers(tx, source.Connections())
	if err != nil {
		return decrypted, err
	}
	return decrypted.Reading(source, peers)
}

// DecryptPeers returns the named connections with their secrets, and ignores a name that does not exist. It skips the first name,
// which is the main source.
func (db *DB) DecryptPeers(tx *gorm.DB, names []string) (peers []spec.Connection, err error) {
	for _, name := range names[min(len(names), 1):] {
		var found []Connection
		if err := tx.Find(&found, "lower(name) = lower(?)", Storable(name)).Error; err != nil {
			return nil, err
		}
		for _, saved := range found {
			peer, err := db.Decrypt(saved)
			if err != nil {
				return nil, err
			}
			peers = append(peers, peer)
		}
	}
	return peers, nil
}
