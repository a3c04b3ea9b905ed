package mongo

import (
	"bytes"
	"regexp"
	"slices"

	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
)

// wrapperKeys matches a path that ends in a type marker of extended JSON, such as $date. A marker is not a field, so a rule such
// as *date* must not apply to it.
var wrapperKeys = regexp.MustCompile(`(^|\.)\$(oid|date|date\.\$numberLong|number(Long|Double|Decimal)|symbol|code|minKey|maxKey|undefined|` +
	`binary(\.base64|\.subType)?|timestamp(\.[ti])?|regularExpression(\.pattern|\.options)?)$`)

// newJSONFilter returns the filter for the JSON that is written for a path, or nil if there are no exclude, mask or protect rules.
func (d *decoder) newJSONFilter(at *node) *policy.Filter {
	if !d.rules.hidesAny() && len(d.rules.job.Mask) == 0 {
		return nil
	}
	return &policy.Filter{Path: at.path, Decide: d.decideKey, Mask: at.mask, NewMasker: d.source.job.NewMasker, Unwrap: unwrapScalar}
}

func (d *decoder) decideKey(path string) policy.Verdict {
	if wrapperKeys.MatchString(path) {
		return policy.Verdict{}
	}
	if !d.rules.hides(path) {
		return policy.Verdict{Mask: d.rules.maskOf(path)}
	}
	if !slices.ContainsFunc(d.Table.Columns, func(column plan.SourceColumn) bool { return column.Name == path }) {
		d.reportHidden(path)
	}
	return policy.Verdict{Excluded: true}
}

// reportHidden tells the job of an excluded or protected field, so that later queries can ask the server to leave it out.
func (d *decoder) reportHidden(path string) {
	if d.Found != nil && isPath(path) {
		d.Found(plan.SourceColumn{Name: path, Kind: plan.Text, Protected: true})
	}
}

// unwrapScalar converts a value such as {"$oid":"…"} to the text that it would have as a column, so that a masked value has the
// same hash in both places.
func unwrapScalar(value []byte) []byte {
	if !bytes.HasPrefix(value, []byte(`{"$`)) {
		return bytes.TrimSuffix(value, []byte(".0"))
	}
	v, ok := unwrapID(idWrapper + string(value) + "}")
	if scalar := (bsoncore.Value{Type: bsoncore.Type(v.Type), Data: v.Value}); ok && scalar.Type != bsoncore.TypeEmbeddedDocument {
		return appendText(nil, scalar)
	}
	return value
}

// filtered applies the exclude, mask and protect rules to text that may be JSON.
func (c *cell) filtered(text []byte) []byte {
	if c.json != nil && policy.MayBeJSON(text) {
		text, _ = c.json.Apply(text)
	}
	return text
}

// appendFiltered writes a value by appendJSON or appendText, and applies the exclude, mask and protect rules to what was written.
func (c *cell) appendFiltered(dst []byte, v bsoncore.Value, write func([]byte, bsoncore.Value) []byte) []byte {
	start := len(dst)
	dst = write(dst, v)
	if c.json == nil {
		return dst
	}
	return append(dst[:start], c.filtered(dst[start:])...)
}
