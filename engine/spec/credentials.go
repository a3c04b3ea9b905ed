package spec

import (
	"net/url"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// KeySource is where the keys of a MaxCompute connection come from.
type KeySource string

// Where a MaxCompute connection can get its AccessKey.
const (
	// SavedKeys, the default, uses the AccessKey that is saved in the connection.
	SavedKeys KeySource = "access_key"
	// EnvironmentKeys uses the credentials of the machine that makes the request, such as those of its ECS RAM role.
	EnvironmentKeys KeySource = "environment"
)

var serviceDomains = []string{"maxcompute.aliyun.com", "maxcompute.aliyun-inc.com", "odps.aliyun.com", "odps.aliyun-inc.com"}

// IsServiceHost reports whether a host is in one of MaxCompute's own domains, in which no customer can register a name.
func IsServiceHost(host string) bool {
	return slices.ContainsFunc(serviceDomains, func(domain string) bool { return strings.HasSuffix(strings.ToLower(host), "."+domain) })
}

// MaySignFor reports whether the connection's keys may sign requests to a URL. The machine's credentials can grant much more than
// one project, so they go only to MaxCompute's own hosts and to AllowedHosts, not wherever a connection's editor points them.
func (c Connection) MaySignFor(address string) bool {
	if c.KeySource != EnvironmentKeys {
		return true
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	allowed := func(host string) bool {
		return strings.EqualFold(host, parsed.Hostname()) || strings.EqualFold(host, parsed.Host)
	}
	return parsed.Host != "" && (IsServiceHost(parsed.Hostname()) || slices.ContainsFunc(c.AllowedHosts, allowed))
}

// CheckEndpoints returns an error if the connection would send the machine's credentials to an endpoint that is not allowed.
func (c Connection) CheckEndpoints() error {
	var problems fault.Fields
	for _, endpoint := range []struct{ key, address string }{{"endpoint", c.Endpoint}, {"tunnel_endpoint", c.TunnelEndpoint}} {
		if endpoint.address != "" && !c.MaySignFor(endpoint.address) {
			problems.Add(endpoint.key, "The machine's credentials go only to Alibaba Cloud's own MaxCompute endpoints. Whoever starts MaxSync can allow another host.")
		}
	}
	return problems.Err()
}

func (c Connection) validateKeys(problems *fault.Fields) {
	checkChoice(problems, "credentials", c.KeySource, SavedKeys, EnvironmentKeys)
	if c.KeySource != EnvironmentKeys {
		checkRequired(problems, "access_key_id", c.AccessKeyID+c.AccessKeyIDEnv)
		return
	}
	for _, credential := range c.Credentials() {
		if *credential.Value+*credential.Env != "" {
			problems.Add(credential.Key, "Leave this out, since the credentials come from the machine.")
		}
	}
}
