package spec

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// ReadPreferences are MongoDB's names for the members of a replica set to read from. The first is the default.
var ReadPreferences = []string{"primary", "primaryPreferred", "secondary", "secondaryPreferred", "nearest"}

const (
	maxMoreHosts = 50
	maxJoinBytes = 16
)

// Addresses returns host:port for the connection's host, and for each of its other hosts.
func (c Connection) Addresses() []string {
	port := strconv.Itoa(c.WithDefaults().Port)
	addresses := []string{net.JoinHostPort(c.Host, port)}
	for _, address := range c.Hosts {
		if _, _, err := net.SplitHostPort(address); err != nil {
			address = net.JoinHostPort(address, port)
		}
		addresses = append(addresses, address)
	}
	return addresses
}

func (c Connection) validateReplicaSet(problems *fault.Fields) {
	checkChoice(problems, "read_preference", c.ReadPreference, ReadPreferences...)
	if len(c.Hosts) > maxMoreHosts {
		problems.Add("hosts", "There can be at most %d of these.", maxMoreHosts)
		return
	}
	for i, address := range c.Addresses()[1:] {
		host, port, _ := net.SplitHostPort(address)
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || host == "" || strings.ContainsAny(host, "/@, ") {
			problems.Add(fmt.Sprintf("hosts[%d]", i), "Give a host, or a host and its port, such as db2.internal:27017.")
		}
	}
}

// ValidateFor rejects source settings that the connection's type does not support, such as MongoDB options on MySQL, and shards
// that are listed twice.
func (s Source) ValidateFor(from Connection) error {
	var problems fault.Fields
	driver := from.Driver()
	s.checkShardsDiffer(&problems, from)
	mongoOnly := func(path string) {
		if !driver.Documents {
			problems.Add(path, "Only a MongoDB source uses this. Leave it out.")
		}
	}
	if s.Query != "" && !driver.Queries {
		problems.Add("source.query", "Only a %s source uses this. Leave it out.", titlesOf(func(d Driver) bool { return d.Queries }))
	}
	if len(s.Charsets) > 0 && !driver.Charsets {
		problems.Add("source.charsets", "Only a %s source uses this. Leave it out.", titlesOf(func(d Driver) bool { return d.Charsets }))
	}
	if !s.Format.IsZero() && !driver.Files {
		problems.Add("source.format", "Only files have a format. Leave it out.")
	}
	if s.RemainingColumn != "" {
		mongoOnly("source.remaining_column")
		checkIdentifier(&problems, "source.remaining_column", s.RemainingColumn)
	}
	for i, column := range s.Columns {
		if column.Optional {
			mongoOnly(fmt.Sprintf("source.columns[%d].optional", i))
		}
		path := fmt.Sprintf("source.columns[%d].join", i)
		switch {
		case column.Join == "":
		case len(column.Join) > maxJoinBytes:
			problems.Add(path, "This can be at most %d bytes long.", maxJoinBytes)
		case slices.ContainsFunc(s.Columns, func(other Column) bool { return other.Name == column.Name && other.Join != column.Join }):
			problems.Add(path, "%s can be joined in one way only. Give each of its entries the same %s.", column.Name, i18n.Setting("join"))
		default:
			mongoOnly(path)
		}
	}
	return problems.Err()
}
