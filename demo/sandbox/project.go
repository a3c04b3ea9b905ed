package sandbox

import (
	"encoding/xml"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/warehouse"
)

type property struct{ Name, Value string }

type schemaXML struct {
	XMLName                  xml.Name `xml:"Schema"`
	Name, Project, Owner     string
	CreateTime, ModifiedTime string
}

func getTenant(c call) error {
	return c.json(map[string]any{"Tenant": map[string]any{
		"Name": "sandbox", "TenantId": "1", "Parameters": map[string]string{"odps.namespace.schema": "false"},
	}})
}

func (s *Server) getProject(c call) error {
	created := s.warehouse.Schemas()[catalog.DefaultSchema]
	c.setTimes(map[string]time.Time{"x-odps-creation-time": created, "Last-Modified": created})
	var properties []property
	settings := s.config.Profile.settings()
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		properties = append(properties, property{name, settings[name]})
	}
	return c.xml(struct {
		XMLName                  xml.Name `xml:"Project"`
		Name, Type, State, Owner string
		Properties               []property `xml:"Properties>Property"`
	}{Name: s.config.Project, Type: "managed", State: "AVAILABLE", Owner: owner, Properties: properties})
}

// routeTunnel tells a client where the Tunnel service is. It names the host that the request came to, so that a proxy in front of the
// sandbox also carries the Tunnel traffic.
func routeTunnel(c call) error {
	c.reply.Header().Set("Content-Type", "text/plain")
	_, err := io.WriteString(c.reply, c.Host)
	return err
}

func (s *Server) describeSchema(name string, created time.Time) schemaXML {
	return schemaXML{Name: name, Project: s.config.Project, Owner: owner, CreateTime: httpTime(created), ModifiedTime: httpTime(created)}
}

func (s *Server) listSchemas(c call) error {
	schemas := s.warehouse.Schemas()
	names, end := page(c, slices.Sorted(maps.Keys(schemas)), itself)
	reply := struct {
		XMLName xml.Name `xml:"Schemas"`
		Schemas []schemaXML
		pageEnd
	}{pageEnd: end}
	for _, name := range names {
		reply.Schemas = append(reply.Schemas, s.describeSchema(name, schemas[name]))
	}
	return c.xml(reply)
}

func (s *Server) schemaCreated(c call) (time.Time, error) {
	created, exists := s.warehouse.Schemas()[c.schema()]
	if !exists {
		return created, c.missing("NoSuchSchema", "Schema not found - '%s'.", c.schema())
	}
	return created, nil
}

func (s *Server) getSchema(c call) error {
	created, err := s.schemaCreated(c)
	if err != nil {
		return err
	}
	c.setTimes(map[string]time.Time{"x-odps-creation-time": created, "Last-Modified": created})
	return c.xml(s.describeSchema(c.schema(), created))
}

func (s *Server) createSchema(c call) error {
	var request struct {
		Name        string
		IfNotExists bool
	}
	if err := c.readXML(&request); err != nil {
		return err
	}
	if request.IfNotExists {
		return s.changeSchema(c, "CREATE SCHEMA IF NOT EXISTS", request.Name)
	}
	return s.changeSchema(c, "CREATE SCHEMA", request.Name)
}

func (s *Server) changeSchema(c call, verb, name string) error {
	if err := catalog.CheckName(strings.ToLower(name)); err != nil {
		return refusal.Bad("InvalidParameter", "%v", err)
	}
	return s.warehouse.Run(c.Context(), warehouse.Job{SQL: verb + " `" + name + "`;", Finish: func(*warehouse.Tx, warehouse.Outcome) {}})
}
