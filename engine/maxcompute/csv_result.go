package maxcompute

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// plainResultRows is the most rows in a result that is fetched without Tunnel. Older services do not say when they truncate one.
const plainResultRows = 10_000

type resultDescriptor struct {
	Schema   tableSchema
	IsSelect bool
	// SelectResultStatus is FULL, TRUNCATED, or NO if the text holds none of the rows.
	SelectResultStatus string
}

func (r Results) openPlain(ctx context.Context, instanceID string) (*Download, error) {
	task, err := r.instances.taskResult(ctx, instanceID)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(task.Status, "Failed") {
		return nil, r.api.advisor.explain(&refusal{Message: task.Result.Text, instance: instanceID})
	}
	var described resultDescriptor
	if err := json.Unmarshal([]byte(cmp.Or(task.ResultDescriptor, "{}")), &described); err != nil {
		return nil, oddReply(err)
	}
	status := strings.ToUpper(described.SelectResultStatus)
	if described.IsSelect && status == "NO" {
		return &Download{api: r.api, Columns: targetColumns(described.Schema.Columns), CutOff: true}, nil
	}
	d, err := parsePlainResult(task.Result.Text, described)
	if err != nil {
		return nil, oddReply(err)
	}
	d.api, d.CutOff = r.api, status == "TRUNCATED"
	if !d.CutOff && status != "FULL" && d.Rows > 1 { // a single row cannot be truncated, so skip the request
		limit, err := r.plainResultLimit(ctx)
		if err != nil {
			return nil, err
		}
		d.CutOff = d.Rows >= limit
	}
	return d, nil
}

// plainResultLimit fetches the project's row limit for results without Tunnel, which its owner may have lowered.
func (r Results) plainResultLimit(ctx context.Context) (int64, error) {
	var project projectReply
	err := r.api.call(ctx, request{method: http.MethodGet, path: r.api.projectPath()}, decodeXML, &project)
	if err != nil && !fault.Is(err, fault.Permission) {
		return 0, err
	}
	if limit, err := strconv.ParseInt(project.property("READ_TABLE_MAX_ROW"), 10, 64); err == nil && limit > 0 {
		return min(limit, plainResultRows), nil
	}
	return plainResultRows, nil
}

// parsePlainResult reads CSV with a header row, in which \N is NULL.
func parsePlainResult(text string, described resultDescriptor) (*Download, error) {
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(lines) == 0 {
		return &Download{}, err
	}
	header, lines := lines[0], lines[1:]
	d := &Download{Rows: int64(len(lines)), held: make([][]value.Value, len(lines))}
	for i, name := range header {
		declared := value.Type{Kind: value.BigInt}
		if len(described.Schema.Columns) == len(header) {
			declared = value.ParseType(described.Schema.Columns[i].Type)
		}
		d.Columns = append(d.Columns, plan.TargetColumn{Name: name, Type: plainType(declared, lines, i)})
	}
	for r, line := range lines {
		for i, cell := range line {
			parsed, _ := parsePlain(d.Columns[i].Type, cell)
			d.held[r] = append(d.held[r], parsed)
		}
	}
	return d, nil
}

// plainType returns a CSV column's declared type if all its values parse as that type, and otherwise STRING.
func plainType(declared value.Type, lines [][]string, column int) value.Type {
	for _, line := range lines {
		if _, ok := parsePlain(declared, line[column]); !ok {
			return value.Type{Kind: value.String}
		}
	}
	return declared
}

// parsePlain parses a CSV cell as a type. It always keeps the text in Bytes too, since a column of digits may really be text.
func parsePlain(t value.Type, text string) (v value.Value, ok bool) {
	switch {
	case text == `\N`:
		v, ok = value.Null, true
	case t.IsInteger():
		v.Int, _ = strconv.ParseInt(text, 10, 64)
		ok = strconv.FormatInt(v.Int, 10) == text
	case t.Kind == value.Float || t.Kind == value.Double:
		f, err := strconv.ParseFloat(text, 64)
		v, ok = value.OfFloat(f), err == nil
	case t.Kind == value.Boolean:
		ok = text == "true" || text == "false"
		if text == "true" {
			v.Int = 1
		}
	default:
		ok = t.IsText() || t.Kind == value.Decimal
	}
	v.Bytes = []byte(text)
	return v, ok
}

// survivesAsText reports whether a value read from a CSV result is certain to equal the stored value. Floats may be rounded. In
// text, NULL looks like the letters \N, a backslash may begin an escape, and line endings may change.
func survivesAsText(t value.Type, v value.Value) bool {
	if t.IsText() {
		return !v.Null && !bytes.ContainsAny(v.Bytes, "\\\r\n")
	}
	return v.Null || t.IsInteger() || t.Kind == value.Boolean || t.Kind == value.Decimal
}
