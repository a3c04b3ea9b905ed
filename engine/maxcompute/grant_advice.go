package maxcompute

import (
	"fmt"
	"regexp"

	"github.com/maxsync/maxsync/fault"
)

var lackedPrivilege = regexp.MustCompile(`'odps:(\w+)' on \{acs:odps:[^:]*:projects/\w+(?:/schemas/\w+)?/tables/([\w.]+)\}`)

// missingGrant returns the privilege and table that an access error names. Both are empty if it names none.
func (r *refusal) missingGrant() (privilege, table string) {
	if match := lackedPrivilege.FindStringSubmatch(r.Message); match != nil {
		return match[1], match[2]
	}
	return "", ""
}

// grantee returns the account's name for a GRANT, with placeholders for the parts that only the project's owner can look up.
func (a advisor) grantee() string {
	if a.machineKeys {
		return "`RAM$<account>:role/<role>`"
	}
	return "`RAM$<account>:<user>`"
}

func (a advisor) grant(privileges, object string) string {
	return fmt.Sprintf("GRANT %s ON %s TO USER %s;", privileges, object, a.grantee())
}

// askForDownload adds advice to a fault: the GRANT that allows downloading a table through Tunnel.
func (a advisor) askForDownload(problem *fault.Error, table string) error {
	return problem.WithFix("Ask the project's owner to run %s A protected project also needs an exception for the account.", a.grant("Download", "TABLE "+table))
}
