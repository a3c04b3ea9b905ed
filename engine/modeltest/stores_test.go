package modeltest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/spec"
)

// peerConnection is the name of a second connection to the store, through which a job may read one of its shards.
const peerConnection = "shop_b"

var sourceTables = []string{"t0", "t1"}

func isText(id string) bool { return strings.HasPrefix(id, "note") }

func isTime(id string) bool { return id == "born" || id == "paid" || id == "touched" }

// writeSource makes the real store hold what the model does, and returns the connection to it.
func (h *history) writeSource() spec.Connection {
	zone := zoneOf(h.job.Source.Connection)
	connection := spec.Connection{Type: spec.Folder, Path: h.folder(), Timezone: zone}
	switch h.source.store {
	case inMySQL:
		h.writeMySQL()
		connection = h.lane.mysql.Connection(zone)
		connection.TLS = spec.TLSDisabled
	case inPostgres:
		h.writePostgres()
		connection = h.lane.postgres.Connection(zone)
		connection.TLS = spec.TLSDisabled
	case inMongo:
		h.writeMongo()
		connection = h.lane.mongo.Connection(zone)
	default:
		h.writeFiles()
	}
	peer := connection
	connection.Name, peer.Name = h.job.Source.Connection, peerConnection
	if h.peerIsDown {
		peer.Port = h.lane.hangsUp
	}
	connection, err := connection.Reading(h.job.Source, []spec.Connection{peer})
	require.NoError(h.t, err)
	return connection
}

// typed returns a cell as a value of the type that its column has in the store.
func (s *source) typed(r record, id string) any {
	cell, found := r.cells[id]
	whole, err := strconv.ParseInt(cell, 10, 64)
	switch {
	case !found:
		return nil
	case isTime(id) && s.times == instants:
		return time.Unix(whole, 0).UTC()
	case err == nil:
		return whole
	case id == "amount":
		fraction, _ := strconv.ParseFloat(cell, 64)
		return fraction
	}
	return cell
}

func (s *source) mysqlType(id string) string {
	switch {
	case isText(id), id == "phone", id == "id" && s.key == textKey, id == "born" && s.bornIsText:
		return "VARCHAR(20)"
	case isTime(id) && s.times == wallClock:
		return "DATETIME"
	case isTime(id) && s.times == instants:
		return "TIMESTAMP NULL"
	case id == "amount" && s.fractions:
		return "DECIMAL(12,2)"
	}
	return "INT"
}

// hasCounter reports whether the server numbers the rows.
func (s *source) hasCounter() bool { return s.store == inMySQL && s.key == integerKey }

func (h *history) writeMySQL() {
	s := h.source
	var names, definitions []string
	for _, c := range s.present() {
		names, definitions = append(names, c.name), append(definitions, "`"+c.name+"` "+s.mysqlType(c.id))
		if c.id == "id" && s.hasCounter() {
			definitions[len(definitions)-1] += " AUTO_INCREMENT"
		}
	}
	if s.key != noKey {
		definitions = append(definitions, "PRIMARY KEY ("+strings.Join(s.keyNames(), ", ")+")")
	}
	if shape := strings.Join(definitions, ", "); shape != h.lane.mysqlShape {
		h.lane.mysql.Exec(h.t, "DROP TABLE IF EXISTS t0, t1; CREATE TABLE t0 ("+shape+"); CREATE TABLE t1 LIKE t0")
		h.lane.mysqlShape, h.written = shape, nil
	} else if h.written == nil {
		h.lane.mysql.Exec(h.t, "DELETE FROM t0; DELETE FROM t1")
	}
	var rows []mysqlRow
	for _, r := range s.records {
		row := mysqlRow{Table: r.table}
		for _, c := range s.present() {
			if row.Values = append(row.Values, s.typed(r, c.id)); c.id == "id" {
				row.Values[len(row.Values)-1] = h.idFor(r.cells["id"])
			}
		}
		rows = append(rows, row)
	}
	h.writeChanges(rows, names)
	h.written = rows
}

var postgresTypes = strings.NewReplacer("DATETIME", "timestamp(0)", "TIMESTAMP NULL", "timestamptz(0)")

func (h *history) writePostgres() {
	s := h.source
	var definitions []string
	for _, c := range s.present() {
		definitions = append(definitions, `"`+c.name+`" `+postgresTypes.Replace(s.mysqlType(c.id)))
	}
	if s.key != noKey {
		definitions = append(definitions, "PRIMARY KEY ("+strings.Join(s.keyNames(), ", ")+")")
	}
	statements := "DROP TABLE IF EXISTS t0, t1; CREATE TABLE t0 (" + strings.Join(definitions, ", ") + "); " +
		"CREATE TABLE t1 (LIKE t0 INCLUDING ALL);"
	for _, r := range s.records {
		var values []string
		for _, c := range s.present() {
			cell := s.typed(r, c.id)
			if c.id == "id" {
				cell = h.idFor(r.cells["id"])
			}
			values = append(values, postgresLiteral(cell))
		}
		statements += "INSERT INTO " + r.table + " VALUES (" + strings.Join(values, ", ") + ");"
	}
	h.lane.postgres.Exec(h.t, statements)
}

func postgresLiteral(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return "NULL"
	case time.Time:
		return "'" + cell.Format(time.RFC3339) + "'"
	}
	return fmt.Sprint("'", cell, "'")
}

func (h *history) writeMongo() {
	for _, table := range sourceTables {
		var documents []bson.D
		for _, r := range h.source.records {
			if r.table != table {
				continue
			}
			var document bson.D
			for _, c := range h.source.present() {
				document = append(document, bson.E{Key: c.name, Value: h.source.typed(r, c.id)})
			}
			documents = append(documents, document)
		}
		collection := h.lane.mongo.Collection(table)
		_, err := collection.DeleteMany(h.t.Context(), bson.D{})
		if err == nil && len(documents) > 0 {
			_, err = collection.InsertMany(h.t.Context(), documents)
		}
		require.NoError(h.t, err)
	}
}

func (h *history) folder() string { return filepath.Join(h.dir, "files") }

func (h *history) filePath(r record) string {
	return filepath.Join(h.folder(), r.table, r.file+"."+h.source.extension)
}

// writeFiles leaves alone the files that have not changed, and removes those that have no rows left.
func (h *history) writeFiles() {
	s := h.source
	files := map[string]string{}
	for _, r := range s.records {
		var names, cells, pairs []string
		for _, c := range s.present() {
			encoded, err := json.Marshal(s.typed(r, c.id))
			require.NoError(h.t, err)
			names, cells = append(names, c.name), append(cells, r.cells[c.id])
			pairs = append(pairs, fmt.Sprintf("%q:%s", c.name, encoded))
		}
		path := h.filePath(r)
		if s.extension == "jsonl" {
			files[path] += "{" + strings.Join(pairs, ",") + "}\n"
			continue
		}
		if files[path] == "" {
			files[path] = strings.Join(names, ",") + "\n"
		}
		files[path] += strings.Join(cells, ",") + "\n"
	}
	for _, table := range sourceTables {
		require.NoError(h.t, os.MkdirAll(filepath.Join(h.folder(), table), 0o700))
	}
	for path := range h.files {
		if files[path] == "" {
			require.NoError(h.t, os.Remove(path))
		}
	}
	for path, text := range files {
		if h.files[path] != text {
			require.NoError(h.t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	h.files = files
}
