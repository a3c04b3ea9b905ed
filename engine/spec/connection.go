// Package spec defines connections and jobs, as forms, the API and job files all write them, and validates them
// without asking any server.
package spec

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/fault"
)

// TLSMode has the meaning of the mysql client's --ssl-mode.
type TLSMode string

// The TLS modes.
const (
	TLSDisabled       TLSMode = "disabled"
	TLSPreferred      TLSMode = "preferred"
	TLSRequired       TLSMode = "required"
	TLSVerifyCA       TLSMode = "verify_ca"
	TLSVerifyIdentity TLSMode = "verify_identity"
)

// Edition is a MaxCompute data type edition.
type Edition string

// MaxCompute's data type editions, which decide the column types of new tables.
const (
	Types1 Edition = "1.0"
	Types2 Edition = "2.0"
	// Types2DateTime is the 2.0 edition with DATETIME in place of TIMESTAMP_NTZ, which older clients such as DataX cannot open.
	Types2DateTime Edition = "2.0-datetime"
)

// Connection is a saved source or MaxCompute project. The *Env fields name environment variables that hold a secret. Only the
// command line resolves them; a server rejects a connection in which they are still set.
type Connection struct {
	Name string         `json:"name" yaml:"name"`
	Type ConnectionType `json:"type" yaml:"type"`
	// Timezone is the zone of a source's DATETIME values, and of its jobs' filters and schedules. On a MaxCompute connection, it is
	// the zone of SQL jobs.
	Timezone string `json:"timezone,omitempty" yaml:"timezone,omitempty"`

	Host        string  `json:"host,omitempty" yaml:"host,omitempty"`
	Port        int     `json:"port,omitempty" yaml:"port,omitempty"`
	User        string  `json:"user,omitempty" yaml:"user,omitempty"`
	Password    string  `json:"password,omitempty" yaml:"password,omitempty"`
	PasswordEnv string  `json:"password_env,omitempty" yaml:"password_env,omitempty"`
	Database    string  `json:"database,omitempty" yaml:"database,omitempty"`
	TLS         TLSMode `json:"tls,omitempty" yaml:"tls,omitempty"`
	// TLSCA is a CA certificate in PEM, for the modes verify_ca and verify_identity. If it is empty, the system's CAs are used.
	TLSCA string `json:"tls_ca,omitempty" yaml:"tls_ca,omitempty"`
	SSH   SSH    `json:"ssh,omitzero" yaml:"ssh,omitempty"`
	// MaxConnections caps the connections that runs, previews and checks together hold to a source.
	MaxConnections int `json:"max_connections,omitempty" yaml:"max_connections,omitempty"`
	// Protect lists columns that no job, preview or filter may read.
	Protect ColumnPatterns `json:"protect,omitempty" yaml:"protect,omitempty"`
	// Trust lists columns whose lineage cannot be traced, but which an admin has confirmed to contain no protected values.
	Trust ColumnPatterns `json:"trust,omitempty" yaml:"trust,omitempty"`

	// Peers are the other connections that hold shards of the same job or migration. The methods Reading and Migrating fill them
	// in.
	Peers []Connection `json:"-" yaml:"-"`

	// Hosts lists additional MongoDB replica set members or mongos routers, each as host or host:port.
	Hosts []string `json:"hosts,omitempty" yaml:"hosts,omitempty,flow"`
	// ReplicaSet is the name of a MongoDB replica set. If it or Hosts is set, the driver discovers the set's members. Otherwise it
	// connects to Host only.
	ReplicaSet string `json:"replica_set,omitempty" yaml:"replica_set,omitempty"`
	// AuthDatabase is where the MongoDB user is defined. It defaults to Database.
	AuthDatabase   string `json:"auth_database,omitempty" yaml:"auth_database,omitempty"`
	ReadPreference string `json:"read_preference,omitempty" yaml:"read_preference,omitempty"`

	// Path is the directory of a folder connection. It must exist on every machine that executes runs.
	Path string `json:"path,omitempty" yaml:"path,omitempty"`
	// MaxSpoolMB is how many MiB of pushed events an intake keeps on disk. Above it, senders are rejected until jobs have loaded
	// the events.
	MaxSpoolMB int `json:"max_spool_mb,omitempty" yaml:"max_spool_mb,omitempty"`
	// Spool is the directory in which an intake stores its events. The process sets it; a job file or form cannot.
	Spool string `json:"-" yaml:"-"`

	Endpoint           string  `json:"endpoint,omitempty" yaml:"endpoint,omitempty"`
	Project            string  `json:"project,omitempty" yaml:"project,omitempty"`
	AccessKeyID        string  `json:"access_key_id,omitempty" yaml:"access_key_id,omitempty"`
	AccessKeyIDEnv     string  `json:"access_key_id_env,omitempty" yaml:"access_key_id_env,omitempty"`
	AccessKeySecret    string  `json:"access_key_secret,omitempty" yaml:"access_key_secret,omitempty"`
	AccessKeySecretEnv string  `json:"access_key_secret_env,omitempty" yaml:"access_key_secret_env,omitempty"`
	STSToken           string  `json:"sts_token,omitempty" yaml:"sts_token,omitempty"`
	STSTokenEnv        string  `json:"sts_token_env,omitempty" yaml:"sts_token_env,omitempty"`
	TunnelEndpoint     string  `json:"tunnel_endpoint,omitempty" yaml:"tunnel_endpoint,omitempty"`
	Schema             string  `json:"schema,omitempty" yaml:"schema,omitempty"`
	Quota              string  `json:"quota,omitempty" yaml:"quota,omitempty"` // the compute quota, for SQL
	TunnelQuota        string  `json:"tunnel_quota,omitempty" yaml:"tunnel_quota,omitempty"`
	Region             string  `json:"region,omitempty" yaml:"region,omitempty"`
	Types              Edition `json:"types,omitempty" yaml:"types,omitempty"`
	// KeySource says whether the connection uses its saved AccessKey or the machine's credentials. Missing keys never fall back to
	// the machine's credentials: an admin must choose them explicitly.
	KeySource KeySource `json:"credentials,omitempty" yaml:"credentials,omitempty"`
	// AllowedHosts are the hosts, besides Alibaba Cloud's own, at which the machine's credentials may be used. The process sets
	// them; a job file or form cannot.
	AllowedHosts []string `json:"-" yaml:"-"`
	// MaxInstances limits how many MaxCompute SQL instances all runs on this connection may have running at the same time.
	MaxInstances int `json:"max_instances,omitempty" yaml:"max_instances,omitempty"`
	// Priority is the priority of MaxCompute SQL instances, from 1 (highest) to 9 (the default). It has an effect only on
	// subscription quotas.
	Priority int `json:"priority,omitempty" yaml:"priority,omitempty"`
}

// Defaults and limits of a connection.
const (
	DefaultMaxConnections = 8
	MaxMaxConnections     = 256
	DefaultMaxInstances   = 32
	MaxMaxInstances       = 256
	LowestPriority        = 9
	// projectZone is the zone of a MaxCompute project whose owner has not changed it.
	projectZone = "Asia/Shanghai"
)

// WithDefaults returns the connection with a default in each optional field that is empty.
func (c Connection) WithDefaults() Connection {
	driver := c.Driver()
	if driver.Target {
		c.Types = cmp.Or(c.Types, Types2)
		c.KeySource = cmp.Or(c.KeySource, SavedKeys)
		c.MaxInstances = cmp.Or(c.MaxInstances, DefaultMaxInstances)
	} else {
		c.MaxConnections = cmp.Or(c.MaxConnections, DefaultMaxConnections)
	}
	if driver.Database {
		c.Port, c.TLS = cmp.Or(c.Port, driver.Port), cmp.Or(c.TLS, TLSPreferred)
	} else if driver.Type != "" {
		// A database's zone decides what its values mean, so it is never guessed.
		c.Timezone = cmp.Or(c.Timezone, projectZone)
	}
	if driver.Events {
		c.MaxSpoolMB = cmp.Or(c.MaxSpoolMB, DefaultMaxSpoolMB)
	}
	if driver.Has("read_preference") {
		c.ReadPreference = cmp.Or(c.ReadPreference, ReadPreferences[0])
	}
	return c
}

// Zone returns the connection's time zone, or UTC if the connection is invalid.
func (c Connection) Zone() *time.Location {
	zone, err := LoadZone(c.WithDefaults().Timezone)
	if err != nil {
		return time.UTC
	}
	return zone
}

// Validate checks the connection's fields. It does not require secrets, because an edit may omit them to keep the saved secrets.
func (c Connection) Validate() error {
	var problems fault.Fields
	problems.Include("", c.ValidateDraft())
	if c.Driver().Has("ssh") && !c.SSH.IsZero() && c.SSH.HostKey == "" {
		problems.Add("ssh.host_key", "Pin the bastion's host key. The connection's test shows it, and so does ssh-keyscan.")
	}
	return problems.Err()
}

// ValidateDraft is like Validate, but does not require the bastion's host key. A user learns that key by testing the draft
// connection.
func (c Connection) ValidateDraft() error {
	var problems fault.Fields
	c = c.WithDefaults()
	driver := c.Driver()
	checkName(&problems, "name", c.Name)
	switch {
	case driver.Type == "":
		checkChoice(&problems, "type", c.Type, AddableTypes()...)
		return problems.Err()
	case driver.Target:
		c.validateMaxCompute(&problems)
	case driver.Database:
		c.validateServer(&problems)
	case driver.Events:
		c.validateIntake(&problems)
	default:
		c.validateFiles(&problems)
	}
	if !driver.Events && c.MaxSpoolMB != 0 {
		problems.Add("max_spool_mb", "Only an intake has this setting.")
	}
	if !driver.Has("credentials") && c.KeySource != "" {
		problems.Add("credentials", "Only a MaxCompute connection has this setting.")
	}
	switch {
	case c.SSH.IsZero():
	case driver.Has("ssh"):
		c.SSH.validate(&problems)
	default:
		problems.Add("ssh", "Only a database can be reached through a bastion.")
	}
	_, err := LoadZone(c.Timezone)
	problems.Include("timezone", err)
	return problems.Err()
}

func checkHost(problems *fault.Fields, path, host string) {
	checkRequired(problems, path, host)
	if strings.ContainsAny(host, "/@ ") || strings.Count(host, ":") == 1 {
		problems.Add(path, "Give only the host's name or address here, with no port or scheme.")
	}
}

func (c Connection) validateServer(problems *fault.Fields) {
	checkHost(problems, "host", c.Host)
	checkRange(problems, "port", c.Port, 1, 65535)
	checkRequired(problems, "database", c.Database)
	checkChoice(problems, "tls", c.TLS, TLSDisabled, TLSPreferred, TLSRequired, TLSVerifyCA, TLSVerifyIdentity)
	checkRange(problems, "max_connections", c.MaxConnections, 1, MaxMaxConnections)
	checkPatterns(problems, "protect", c.Protect)
	checkPatterns(problems, "trust", c.Trust)
	if !c.Driver().Anonymous || c.Password != "" {
		checkRequired(problems, "user", c.User)
	}
	if c.Driver().Has("hosts") {
		c.validateReplicaSet(problems)
	}
}

func (c Connection) validateMaxCompute(problems *fault.Fields) {
	checkURL(problems, "endpoint", c.Endpoint)
	if c.TunnelEndpoint != "" {
		checkURL(problems, "tunnel_endpoint", c.TunnelEndpoint)
	}
	checkIdentifier(problems, "project", c.Project)
	if c.Schema != "" {
		checkIdentifier(problems, "schema", c.Schema)
	}
	c.validateKeys(problems)
	checkRange(problems, "max_instances", c.MaxInstances, 1, MaxMaxInstances)
	checkChoice(problems, "types", c.Types, Types1, Types2, Types2DateTime)
	checkRange(problems, "priority", cmp.Or(c.Priority, LowestPriority), 1, LowestPriority)
	if len(c.Protect) > 0 {
		problems.Add("protect", "Columns are protected on the source's connection, not on MaxCompute's.")
	}
}

func checkURL(problems *fault.Fields, path, address string) {
	parsed, err := url.Parse(address)
	isHTTP := err == nil && slices.Contains([]string{"http", "https"}, parsed.Scheme)
	if !isHTTP || parsed.Host == "" || parsed.User != nil || parsed.RawQuery != "" {
		problems.Add(path, "Give an address such as https://service.cn-hangzhou.maxcompute.aliyun.com/api.")
	}
}
