package api

import (
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

func TestASchemaDescribesTheJSONThatTheAPIWrites(t *testing.T) {
	type example struct {
		Parent  *example      `json:"parent"`
		Message i18n.Text     `json:"message"`
		Timeout spec.Duration `json:"timeout"`
		Took    time.Duration `json:"took"`
		At      time.Time     `json:"at"`
		Row     []*string     `json:"row"`
		Secret  *string       `json:"-"`
	}
	schemas := schemaSet{}
	require.JSONEq(t, `{"$ref": "#/components/schemas/api.example"}`, string(schemas.of(reflect.TypeFor[example]())))
	require.JSONEq(t, `{"type": "object", "properties": {
		"parent":  {"oneOf": [{"$ref": "#/components/schemas/api.example"}, {"type": "null"}]},
		"message": {"type": "string"},
		"timeout": {"type": "string"},
		"took":    {"type": "integer", "description": "Nanoseconds"},
		"at":      {"type": "string", "format": "date-time"},
		"row":     {"type": "array", "items": {"oneOf": [{"type": "string"}, {"type": "null"}]}}
	}}`, string(schemas["api.example"]))
}
