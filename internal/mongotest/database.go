package mongotest

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/maxsync/maxsync/engine/spec"
)

// fillBytes is how many bytes of documents Fill inserts in one batch.
const fillBytes = 8 << 20

var databases atomic.Int64

// Database is an empty database, with a user of the same name who may only read it. Its methods act as root.
type Database struct {
	*mongo.Database
	Server *Server
}

// NewDatabase makes a database on the package's shared server.
func NewDatabase(t testing.TB) *Database {
	t.Helper()
	require.NoError(t, startShared())
	made, err := shared.NewDatabase(t.Context())
	require.NoError(t, err)
	return made
}

// NewDatabase makes a database on this server.
func (s *Server) NewDatabase(ctx context.Context) (*Database, error) {
	made := &Database{Database: s.Root.Database(fmt.Sprint("test", databases.Add(1))), Server: s}
	user := bson.D{{Key: "createUser", Value: made.Name()}, {Key: "pwd", Value: Password}, {Key: "roles", Value: bson.A{"read"}}}
	return made, made.RunCommand(ctx, user).Err()
}

// Connection returns the settings of the user who may only read.
func (d *Database) Connection(zone string) spec.Connection {
	return spec.Connection{
		Name: d.Name(), Type: spec.MongoDB, Timezone: zone, Host: host, Port: d.Server.Port,
		User: d.Name(), Password: Password, Database: d.Name(),
	}
}

// Exec runs a command that is written in extended JSON, and returns its reply.
func (d *Database) Exec(t testing.TB, command string) bson.Raw {
	t.Helper()
	var parsed bson.Raw
	require.NoError(t, bson.UnmarshalExtJSON([]byte(command), false, &parsed), command)
	reply, err := d.RunCommand(t.Context(), parsed).Raw()
	require.NoError(t, err)
	return reply
}

// Insert adds documents that are written in extended JSON.
func (d *Database) Insert(t testing.TB, collection string, documents ...string) {
	t.Helper()
	d.Exec(t, fmt.Sprintf(`{"insert": %q, "documents": [%s]}`, collection, strings.Join(documents, ",")))
}

// Fill inserts count documents into a collection. document(i) returns the i-th document.
func (d *Database) Fill(t testing.TB, collection string, count int, document func(i int) any) {
	t.Helper()
	require.NoError(t, d.CreateCollection(t.Context(), collection))
	var batch []bson.Raw
	for i, size := 0, 0; i < count; i++ {
		raw, err := bson.Marshal(document(i))
		require.NoError(t, err)
		if batch, size = append(batch, raw), size+len(raw); size >= fillBytes || i == count-1 {
			_, err := d.Collection(collection).InsertMany(t.Context(), batch)
			require.NoError(t, err)
			batch, size = nil, 0
		}
	}
}

// Operation is what the server's profiler recorded of one command.
type Operation struct {
	Command        bson.Raw
	KeysExamined   int `bson:"keysExamined"`
	DocsExamined   int `bson:"docsExamined"`
	ResponseLength int `bson:"responseLength"`
}

// Profile runs do, and returns the commands that the database's read-only user sent meanwhile, from MongoDB's profiler.
func (d *Database) Profile(t testing.TB, do func()) (operations []Operation) {
	t.Helper()
	d.Exec(t, `{"profile": 2}`)
	do()
	d.Exec(t, `{"profile": 0}`)
	recorded := d.Collection("system.profile")
	cursor, err := recorded.Find(t.Context(), bson.M{"user": d.Name() + "@" + d.Name()})
	require.NoError(t, err)
	require.NoError(t, cursor.All(t.Context(), &operations))
	require.NotEmpty(t, operations)
	require.NoError(t, recorded.Drop(t.Context()))
	return operations
}
