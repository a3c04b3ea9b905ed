package spec

import (
	"net"
	"path"
	"slices"
	"strings"
)

// SameServer reports whether two connections point at the same server. Two folder connections count as the same if one folder
// contains the other.
func (c Connection) SameServer(other Connection) bool {
	switch {
	case c.Type != other.Type:
		return false
	case c.Driver().Target:
		return plainEndpoint(c.Endpoint) == plainEndpoint(other.Endpoint)
	case c.Driver().Events:
		return strings.EqualFold(c.Name, other.Name)
	case c.Type.HoldsFiles():
		return IsInside(c.Path, other.Path) || IsInside(other.Path, c.Path)
	case c.SSH.Host != "" && other.SSH.Host != "" && !strings.EqualFold(c.SSH.Host, other.SSH.Host):
		// Behind different bastions, the same private address can be two different servers.
		return false
	}
	others := other.plainAddresses()
	return slices.ContainsFunc(c.plainAddresses(), func(address string) bool { return slices.Contains(others, address) })
}

// IsInside reports whether the path inner is folder itself, or is somewhere below it.
func IsInside(inner, folder string) bool {
	return strings.HasPrefix(path.Clean(inner)+"/", strings.TrimSuffix(path.Clean(folder), "/")+"/")
}

func plainEndpoint(endpoint string) string {
	_, rest, _ := strings.Cut(strings.ToLower(endpoint), "://")
	return strings.TrimRight(rest, "/")
}

func (c Connection) plainAddresses() []string {
	all := c.Addresses()
	for i, address := range all {
		host, port, _ := net.SplitHostPort(strings.ToLower(address))
		if net.ParseIP(host).IsLoopback() {
			host = "localhost"
		}
		if host == "localhost" && c.SSH.Host != "" {
			host = strings.ToLower(c.SSH.Host)
		}
		all[i] = net.JoinHostPort(strings.TrimSuffix(host, "."), port)
	}
	return all
}
