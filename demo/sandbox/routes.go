package sandbox

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

const (
	apiPrefix       = "/api"
	requestIDHeader = "x-odps-request-id"
	owner           = "ALIYUN$sandbox"
	maxPageSize     = 1000
	maxRequestBytes = 16 << 20
)

// tunnelFlags are the query keys that mark a request as a Tunnel request. Tunnel and REST use the same paths.
var tunnelFlags = []string{"uploads", "uploadid", "downloads", "downloadid"}

// call is one HTTP request, with the writer for its reply.
type call struct {
	*http.Request
	reply http.ResponseWriter
	query url.Values
}

type handler func(call) error

// byFlag chooses a handler by which key is in the URL's query, such as ?uploads. The handler with the key "" is the default.
type byFlag []struct {
	flag   string
	handle handler
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	add := func(method, path string, choices byFlag) {
		mux.Handle(method+" "+apiPrefix+path, s.serve(choices))
		mux.Handle(method+" "+path, s.serve(choices))
	}
	const project = "/projects/{project}"
	add("GET", "/sandbox/stats", byFlag{{"", func(c call) error { return c.json(s.Stats()) }}})
	add("GET", "/tenants", byFlag{{"", getTenant}})
	add("GET", project, byFlag{{"", s.getProject}})
	add("GET", project+"/tunnel", byFlag{{"service", routeTunnel}})
	add("GET", project+"/schemas", byFlag{{"", s.listSchemas}})
	add("GET", project+"/schemas/{schema}", byFlag{{"", s.getSchema}})
	add("POST", project+"/schemas", byFlag{{"", s.createSchema}})
	add("DELETE", project+"/schemas/{schema}", byFlag{{"", func(c call) error { return s.changeSchema(c, "DROP SCHEMA", c.schema()) }}})
	for _, tables := range []string{project + "/tables", project + "/schemas/{schema}/tables"} {
		add("GET", tables, byFlag{{"", s.listTables}})
		add("POST", tables, byFlag{{"query", s.getTables}})
		add("GET", tables+"/{table}", byFlag{
			{"uploadid", s.getUpload}, {"data", s.readDownload}, {"downloadid", s.getDownload},
			{"partitions", s.listPartitions}, {"partition", s.getPartition}, {"", s.getTable},
		})
		add("POST", tables+"/{table}", byFlag{
			{"uploads", s.createUpload}, {"uploadid", s.commitUpload},
			{"downloads", s.createTableDownload}, {"downloadid", s.getDownload},
		})
		add("PUT", tables+"/{table}", byFlag{{"uploadid", s.putBlock}})
		upserts := tables + "/{table}/upserts"
		add("POST", upserts, append(s.onUpsert(s.commitUpsert), byFlag{{"", s.createUpsert}}...))
		add("GET", upserts, s.onUpsert(s.getUpsert))
		add("PUT", upserts, s.onUpsert(s.putUpsert))
		add("DELETE", upserts, s.onUpsert(s.abortUpsert))
	}
	add("GET", project+"/instances", byFlag{{"", s.listInstances}})
	add("POST", project+"/instances", byFlag{{"", s.createInstance}})
	add("GET", project+"/instances/{instance}", byFlag{
		{"data", s.readDownload}, {"downloadid", s.getDownload},
		{"taskstatus", s.getTasks}, {"instancesummary", s.getSummary}, {"result", s.getResult},
		{"source", s.getSource}, {"", s.getInstance},
	})
	add("POST", project+"/instances/{instance}", byFlag{{"downloads", s.createResultDownload}})
	add("PUT", project+"/instances/{instance}", byFlag{{"", s.cancelInstance}})
	mux.Handle("/", s.serve(nil))
	return mux
}

func (s *Server) serve(choices byFlag) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.enter() {
			panic(http.ErrAbortHandler)
		}
		defer s.busy.Done()
		w.Header().Set(requestIDHeader, s.newID())
		c := call{Request: r, reply: w, query: r.URL.Query()}
		if err := s.dispatch(c, choices); err != nil {
			// Read the rest of the body first. Otherwise a client that is still sending would see a broken connection and not the error.
			_, _ = io.Copy(io.Discard, c.idleLimitedBody())
			c.refuse(err)
		}
	}
}

func (s *Server) dispatch(c call, choices byFlag) error {
	if err := s.authenticate(c); err != nil {
		return err
	}
	if project := c.PathValue("project"); project != "" && !strings.EqualFold(project, s.config.Project) {
		return c.missing("NoSuchProject", "ODPS-0420111: Project not found - '%s'.", project)
	}
	for _, choice := range choices {
		if choice.flag == "" || c.query.Has(choice.flag) {
			return choice.handle(c)
		}
	}
	return refusal.Missing("NoSuchObject", "The sandbox does not serve %s %s.", c.Method, c.URL.Path)
}

func (c call) isTunnel() bool {
	return slices.ContainsFunc(tunnelFlags, c.query.Has) || strings.HasSuffix(c.Pattern, "/upserts")
}

// missing returns a "not found" error. Tunnel has a code for each kind of object, while REST always uses NoSuchObject.
func (c call) missing(tunnelCode, format string, args ...any) error {
	if c.isTunnel() {
		return refusal.Missing(tunnelCode, format, args...)
	}
	return refusal.Missing("NoSuchObject", format, args...)
}

func (c call) refuse(err error) {
	refused := refusal.New(http.StatusInternalServerError, "InternalServerError", "%v", err)
	errors.As(err, &refused)
	body := struct {
		XMLName       xml.Name `json:"-" xml:"Error"`
		Code, Message string
		RequestID     string `json:"RequestId" xml:"RequestId"`
		HostID        string `json:"HostId" xml:"HostId"`
	}{Code: refused.Code, Message: refused.Message, RequestID: c.reply.Header().Get(requestIDHeader), HostID: c.Host}
	if refused.Code == refusal.Denied {
		body.Code, refused.Status = "NoPermission", http.StatusForbidden
	}
	if c.isTunnel() {
		_ = c.send(refused.Status, "application/json", json.Marshal, body)
	} else {
		_ = c.send(refused.Status, "application/xml", xml.Marshal, body)
	}
}

func (c call) json(body any) error {
	return c.send(http.StatusOK, "application/json", json.Marshal, body)
}

func (c call) xml(body any) error { return c.send(http.StatusOK, "application/xml", xml.Marshal, body) }

func (c call) send(status int, contentType string, marshal func(any) ([]byte, error), body any) error {
	data, err := marshal(body)
	if err != nil {
		return err
	}
	c.reply.Header().Set("Content-Type", contentType)
	c.reply.Header().Set("Content-Length", strconv.Itoa(len(data)))
	c.reply.WriteHeader(status)
	// A write fails only if the client has gone, and then nobody is left to tell.
	_, _ = c.reply.Write(data)
	return nil
}

func (c call) readXML(into any) error {
	if err := xml.NewDecoder(io.LimitReader(c.Body, maxRequestBytes)).Decode(into); err != nil {
		return refusal.Bad("InvalidArgument", "The request's XML cannot be read: %v.", err)
	}
	return nil
}

func (c call) schema() string {
	return strings.ToLower(cmp.Or(c.PathValue("schema"), c.query.Get("curr_schema"), catalog.DefaultSchema))
}

func (c call) tableName() catalog.Name {
	return catalog.Name{Schema: c.schema(), Table: strings.ToLower(c.PathValue("table"))}
}

func (c call) setTimes(times map[string]time.Time) {
	c.reply.Header().Set("x-odps-owner", owner)
	for header, t := range times {
		c.reply.Header().Set(header, httpTime(t))
	}
}

func httpTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(http.TimeFormat)
}

// pageEnd is the last part of one page of a list. An empty marker means that there are no more pages.
type pageEnd struct {
	Marker   string
	MaxItems int
}

// page returns the page of items that the request asks for. The items are in the order of their keys.
func page[T any](c call, items []T, key func(T) string) ([]T, pageEnd) {
	end := pageEnd{MaxItems: maxPageSize}
	if size, err := strconv.Atoi(c.query.Get("maxitems")); err == nil && size > 0 {
		end.MaxItems = min(size, maxPageSize)
	}
	start, _ := slices.BinarySearchFunc(items, c.query.Get("marker"), func(item T, marker string) int {
		return strings.Compare(key(item), marker)
	})
	if items = items[start:]; len(items) > end.MaxItems {
		items, end.Marker = items[:end.MaxItems], key(items[end.MaxItems])
	}
	return items, end
}

func itself(key string) string { return key }
