package sandbox

import (
	"encoding/json"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

// getSummary reports how much a SQL task read. As in the real service, the reply is JSON that holds more JSON in a string. A task that
// read no table has no summary.
func (s *Server) getSummary(c call) error {
	_, state, err := s.instance(c)
	if err != nil {
		return err
	}
	if c.query.Get("taskname") != state.Task {
		return refusal.Bad("InvalidArgument", "The instance has no task '%s'.", c.query.Get("taskname"))
	}
	var input int64
	for _, read := range state.Reads {
		input += read.Bytes
	}
	var summary []byte
	if len(state.Reads) > 0 {
		if summary, err = json.Marshal(map[string]any{"Cost": map[string]int64{"CPU": 0, "Memory": 0, "Input": input}}); err != nil {
			return err
		}
	}
	return c.json(map[string]any{"Instance": map[string]string{"Summary": "", "JsonSummary": string(summary)}})
}
