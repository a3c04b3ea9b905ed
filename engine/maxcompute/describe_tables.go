package maxcompute

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"net/http"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
)

// describeBatch is the most tables that the vendor's own clients ask about in one request.
const describeBatch = 100

// DescribeTables describes many tables in few requests. Unlike Table, it leaves Transactional and PrimaryKey unset. It skips a
// table that is missing, or that the account may not describe.
func (m Metadata) DescribeTables(ctx context.Context, names []string) (tables []plan.TargetTable, err error) {
	for batch := range slices.Chunk(names, describeBatch) {
		replies, err := m.describeBatch(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, reply := range replies {
			if reply.Schema == "" {
				continue
			}
			var schema tableSchema
			if err := json.Unmarshal([]byte(reply.Schema), &schema); err != nil {
				return nil, oddReply(err)
			}
			tables = append(tables, reply.describe(schema))
		}
	}
	return tables, nil
}

func (m Metadata) describeBatch(ctx context.Context, names []string) ([]tableReply, error) {
	type wanted struct{ Project, Name, Schema string }
	var question struct {
		XMLName xml.Name `xml:"Tables"`
		Table   []wanted
	}
	for _, name := range names {
		question.Table = append(question.Table, wanted{m.api.connection.Project, name, m.api.connection.Schema})
	}
	body, err := xml.Marshal(question)
	if err != nil {
		return nil, err
	}
	var answer struct {
		XMLName xml.Name `xml:"Tables"`
		Table   []tableReply
	}
	err = m.api.retry(ctx, func() error {
		r := xmlRequest(http.MethodPost, m.api.projectPath("tables"), body)
		r.query = m.request(r.path, "query", "").query
		return m.api.callOnce(ctx, r, decodeXML, &answer)
	})
	return answer.Table, err
}
