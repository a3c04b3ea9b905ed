package sandbox

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"os"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
	"github.com/maxsync/maxsync/demo/sandbox/internal/warehouse"
)

// maxShownRows is the most rows of a query result that a client gets through REST, or through a download session with a limit.
const maxShownRows = 10000

var errEnough = errors.New("enough rows")

type taskXML struct {
	Type                             string `xml:",attr"`
	Name, StartTime, EndTime, Status string
	Result                           *resultXML
	ResultDescriptor                 string `xml:",omitempty"`
}

type resultXML struct {
	Transform string `xml:",attr"`
	Format    string `xml:",attr"`
	Text      string `xml:",chardata"`
}

// describeResult gives the types of a query's columns, and says whether the REST result holds every row.
func describeResult(state instanceState) string {
	status := "FULL"
	if state.Rows > maxShownRows {
		status = "TRUNCATED"
	}
	var columns []map[string]string
	for _, column := range state.Columns {
		columns = append(columns, map[string]string{"Name": column.Name, "Type": strings.ToLower(column.Type.String())})
	}
	return jsonText(map[string]any{"IsSelect": true, "SelectResultStatus": status, "Schema": map[string]any{"Columns": columns}})
}

func (c call) sendTask(state instanceState, result *resultXML) error {
	var descriptor string
	if result != nil && state.Columns != nil {
		descriptor = describeResult(state)
	}
	return c.xml(struct {
		XMLName xml.Name `xml:"Instance"`
		Status  string
		Task    taskXML `xml:"Tasks>Task"`
	}{Status: state.describe().Status, Task: taskXML{
		Type: "SQL", Name: state.Task, StartTime: httpTime(state.Started), EndTime: httpTime(state.Ended),
		Status: state.Status, Result: result, ResultDescriptor: descriptor,
	}})
}

func (s *Server) getTasks(c call) error {
	_, state, err := s.instance(c)
	if err != nil {
		return err
	}
	return c.sendTask(state, nil)
}

func (s *Server) getSource(c call) error {
	_, state, err := s.instance(c)
	if err != nil {
		return err
	}
	return c.xml(struct {
		XMLName xml.Name `xml:"Job"`
		Task    sqlTask  `xml:"Tasks>SQL"`
	}{Task: sqlTask{Name: state.Task, Query: state.SQL}})
}

func (s *Server) getResult(c call) error {
	_, state, err := s.instance(c)
	if err != nil {
		return err
	}
	text, format := []byte(state.Failure+state.Plan), "text"
	if state.Columns != nil {
		if text, err = s.resultCSV(state); err != nil {
			return err
		}
		format = "csv"
	}
	return c.sendTask(state, &resultXML{Transform: "Base64", Format: format, Text: base64.StdEncoding.EncodeToString(text)})
}

// resultCSV writes a query's result as CSV. Only column names and text values are quoted.
func (s *Server) resultCSV(state instanceState) ([]byte, error) {
	zone, err := value.Zone(state.Zone)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	quote := func(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }
	cells := make([]string, len(state.Columns))
	for i, column := range state.Columns {
		cells[i] = quote(column.Name)
	}
	text.WriteString(strings.Join(cells, ",") + "\n")
	err = s.resultRows(state, 0, maxShownRows)(func(row []any) error {
		for i, v := range row {
			cells[i] = value.Format(v, state.Columns[i].Type, zone)
			if _, isText := v.([]byte); isText || v == nil {
				cells[i] = quote(cells[i])
			}
		}
		text.WriteString(strings.Join(cells, ",") + "\n")
		return nil
	})
	return text.Bytes(), err
}

func (s *Server) resultRows(state instanceState, start, count int64) warehouse.Rows {
	return func(each func([]any) error) error {
		file, err := os.Open(s.resultFile(state.ID))
		if err != nil {
			return refusal.Missing("NoSuchObject", "The result of instance %s is no longer kept.", state.ID)
		}
		defer file.Close()
		position := int64(0)
		_, err = records.Read(file, catalog.Types(state.Columns), func(row []any) error {
			if position++; position <= start {
				return nil
			} else if position-start > count {
				return errEnough
			}
			return each(row)
		})
		if errors.Is(err, errEnough) {
			return nil
		}
		return err
	}
}
