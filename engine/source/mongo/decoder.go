package mongo

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// maxPlaces limits how many field positions of a document are cached in node.lastAt.
const maxPlaces = 2048

// node is one field path in a tree of paths, with what the query and the exclude, mask and protect rules say about it.
type node struct {
	key, path string
	keyStart  word
	children  map[string]*node
	// lastAt caches the child last seen at each position. Most documents have the same field order, so this saves a map lookup.
	lastAt []*node

	hidden bool
	mask   spec.Mask
	// cell is nil if the path is not read.
	cell *cell
	// isColumn is set for a column of the table, and isCopied if its values reach the target.
	isColumn, isCopied bool
	// aboveColumn, aboveCell and aboveCopied are set if some path below this one is a column, is read, or is copied.
	aboveColumn, aboveCell, aboveCopied bool
	reported                            bool
}

// decoder converts documents to rows. It is not safe for concurrent use.
type decoder struct {
	*query
	root  *node
	nodes int
	// cells begins with the query's columns. The cells after those are read only to check time spans and keys.
	cells             []*cell
	idTime, remaining *cell
	row               []any
	origin            source.Origin
	joinedKey         []byte
}

func (q *query) newDecoder() *decoder {
	d := &decoder{query: q, root: &node{}}
	for _, column := range q.Table.Columns {
		if column.Type != typeRemaining && column.Type != typeIDTime && !q.rules.hides(column.Name) {
			at := d.descend(column.Name, func(above *node) { above.aboveColumn = true })
			at.isColumn = true
		}
		// A known column must not be reported as a new field.
		d.descend(column.Name, func(*node) {}).reported = true
	}
	for i, column := range q.columns {
		d.cells = append(d.cells, d.newCell(column, i < len(q.Columns) && !slices.Contains(q.Uncopied, column.Name)))
	}
	d.row = make([]any, len(q.Columns), len(q.Columns)+1)
	return d
}

func (d *decoder) newCell(column plan.SourceColumn, copied bool) *cell {
	if at := slices.IndexFunc(d.cells, func(c *cell) bool { return c.Name == column.Name }); at >= 0 {
		return d.cells[at]
	}
	made := &cell{SourceColumn: column}
	if column.Type == typeRemaining {
		d.remaining, made.json = made, d.newJSONFilter(d.root)
		return made
	}
	made.at = d.descend(column.Name, func(above *node) { above.aboveCell, above.aboveCopied = true, above.aboveCopied || copied })
	made.at.cell, made.at.isCopied, made.json = made, copied, d.newJSONFilter(made.at)
	if column.Type == typeIDTime {
		d.idTime = made
	}
	if at := slices.IndexFunc(d.rules.job.Columns, func(c spec.Column) bool { return c.Name == column.Name }); at >= 0 {
		made.join = d.rules.job.Columns[at].Join
	}
	return made
}

// descend returns the node for a path, and creates it if needed. It calls visit for each ancestor.
func (d *decoder) descend(path string, visit func(above *node)) *node {
	at := d.root
	for key := range strings.SplitSeq(path, ".") {
		visit(at)
		if at.children[key] == nil {
			d.adopt(at, d.newNode(at, key))
		}
		at = at.children[key]
	}
	return at
}

func (d *decoder) newNode(parent *node, key string) *node {
	path := join(parent.path, key)
	return &node{key: key, keyStart: wordOf([]byte(key)), path: path, hidden: d.rules.hides(path), mask: d.rules.maskOf(path)}
}

func (d *decoder) adopt(parent, child *node) {
	if parent.children == nil {
		parent.children = map[string]*node{}
	}
	parent.children[child.key] = child
	d.nodes++
}

// child returns the node for a key, which is at the given position in its document.
func (d *decoder) child(parent *node, key []byte, place int) *node {
	if place < len(parent.lastAt) {
		last := parent.lastAt[place]
		if len(last.key) == len(key) && last.keyStart == wordOf(key) && (len(key) <= wordBytes || last.key == string(key)) {
			return last
		}
	}
	return d.lookUp(parent, key, place)
}

func (d *decoder) lookUp(parent *node, key []byte, place int) *node {
	found := parent.children[string(key)]
	if found == nil {
		found = d.newNode(parent, string(key))
		if d.nodes < maxFields {
			d.adopt(parent, found)
		}
	}
	if found.hidden && !found.reported {
		found.reported = true
		d.reportHidden(found.path)
	}
	if place < len(parent.lastAt) {
		parent.lastAt[place] = found
	} else if place == len(parent.lastAt) && place < maxPlaces {
		parent.lastAt = append(parent.lastAt, found)
	}
	return found
}

// decode returns a document's row, which is valid until the next call. It returns nil if the document is outside the query's time
// spans or keys.
func (d *decoder) decode(document []byte) []any {
	for _, c := range d.cells {
		c.value, c.misfit = nil, false
	}
	d.origin.Problem = i18n.Text{}
	d.walk(d.root, document, d.hasRemaining)
	if !d.inSpans() || !d.hasKey() {
		return nil
	}
	if c := d.remaining; c != nil {
		c.scratch = d.appendRemaining(c.scratch[:0], d.root, document)
		if len(c.scratch) > len("{}") {
			if c.value = c.checked(c.filtered(c.scratch)); c.value == nil {
				d.reject(c.Name, i18n.New("The bytes are not UTF-8 text, which %s needs.", "STRING"))
			}
		}
	}
	for i := range d.row {
		d.row[i] = d.cells[i].value
	}
	if d.origin.Problem.IsZero() {
		return d.row
	}
	return append(d.row, &d.origin)
}

// walk fills the cells below a node. covered is set if some column holds this whole document, so no field of it is lost.
func (d *decoder) walk(parent *node, document []byte, covered bool) {
	place := 0
	for key, v := range elements(document) {
		at := d.child(parent, key, place)
		place++
		if at.hidden || (isNull(v) && !at.isNullID(v)) {
			continue
		}
		if at.cell != nil {
			d.set(at.cell, v)
		}
		switch {
		case v.Type == bsoncore.TypeEmbeddedDocument && (at.aboveCell || at.aboveColumn):
			d.walk(at, v.Data, covered || at.isColumn)
		case v.Type == bsoncore.TypeObjectID && d.idTime != nil && at.path == idField:
			d.setIDTime(v)
		case covered || at.isColumn:
		case v.Type == bsoncore.TypeArray && at.aboveCell:
			d.reject(at.path, i18n.New("This is an array, but the job reads a field of it as if it were one document. Copy it as a column of its own, or set %s.", i18n.Setting("remaining_column")))
		case d.Found != nil && !at.reported:
			d.report(at, v)
		}
	}
}

// isNullID reports whether v is a null _id in a text column. MongoDB allows that id, and it is loaded as the text "null".
func (n *node) isNullID(v bsoncore.Value) bool {
	return n.path == idField && n.cell != nil && n.cell.Kind == plan.Text && v.Type == bsoncore.TypeNull
}

func (d *decoder) setIDTime(id bsoncore.Value) {
	seconds := int64(binary.BigEndian.Uint32(id.Data))
	if d.idTime.Kind == plan.Instant {
		d.idTime.value = d.idTime.instant.Of(time.Unix(seconds, 0).UTC())
		return
	}
	d.set(d.idTime, bsoncore.Value{Type: bsoncore.TypeDateTime, Data: bsoncore.AppendDateTime(nil, seconds*1000)})
}

// report tells the job of a new field that no column holds. If no column could be named for the field, it rejects the row.
func (d *decoder) report(at *node, v bsoncore.Value) {
	if !isStep(at.key) {
		d.reject(at.path, i18n.New("No column can hold a field whose name is empty, has a dot or starts with $. Set %s, or exclude the field.", i18n.Setting("remaining_column")))
		return
	}
	found := field{path: at.path}
	found.count(v)
	at.reported = true
	d.Found(found.column())
}

func (d *decoder) reject(column string, problem i18n.Text) {
	if d.origin.Problem.IsZero() {
		d.origin.Column, d.origin.Problem = column, problem
	}
}

// appendRemaining writes the fields of a document that no copied column holds.
func (d *decoder) appendRemaining(dst []byte, parent *node, document []byte) []byte {
	dst = append(dst, '{')
	place := 0
	for key, v := range elements(document) {
		at := d.child(parent, key, place)
		place++
		switch {
		case at.hidden || at.isCopied || (at.aboveCopied && isNull(v)):
		case at.aboveCopied && v.Type == bsoncore.TypeEmbeddedDocument:
			before := len(dst)
			dst = append(appendQuoted(dst, key), ':')
			opened := len(dst)
			dst = append(d.appendRemaining(dst, at, v.Data), ',')
			if len(dst)-opened == len("{},") {
				dst = dst[:before]
			}
		default:
			dst = appendMember(dst, key, v)
		}
	}
	return closeWith(dst, '}')
}
