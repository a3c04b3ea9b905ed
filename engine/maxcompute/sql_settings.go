package maxcompute

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// hints returns a statement's session settings. They fix every setting that could change its meaning between projects.
func (s Instances) hints(statement Statement) (map[string]string, error) {
	zone, err := zoneHint(statement.Zone)
	hints := map[string]string{"odps.sql.timezone": zone}
	if !statement.ProjectTypes {
		hints["odps.sql.type.system.odps2"] = "true"
		hints["odps.sql.decimal.odps2"] = strconv.FormatBool(!statement.OldDecimal)
		hints["odps.sql.decimal.tostring.trimzero"] = "true"
		hints["odps.sql.hive.compatible"] = "false"
		hints["odps.sql.type.json.enable"] = "true"
	}
	if statement.FullScan {
		hints["odps.sql.allow.fullscan"] = "true"
	}
	if statement.Script {
		hints["odps.sql.submit.mode"] = "script"
	}
	if schema := s.api.connection.Schema; schema != "" {
		hints["odps.namespace.schema"] = "true"
		hints["odps.sql.allow.namespace.schema"] = "true"
		hints["odps.default.schema"] = schema
	}
	if s.api.connection.Quota != "" {
		hints["odps.task.wlm.quota"] = s.api.connection.Quota
	}
	maps.Copy(hints, statement.Hints)
	return hints, err
}

// priority returns the statement's odps.instance.priority setting if it has one, and otherwise the connection's priority.
func (s Instances) priority(statement Statement) int {
	if own, err := strconv.Atoi(statement.Hints["odps.instance.priority"]); err == nil && own >= 0 && own <= spec.LowestPriority {
		return own
	}
	return cmp.Or(s.api.connection.Priority, spec.LowestPriority)
}

// oddOffsets maps each offset that is not a whole hour to a region that has that offset all year.
var oddOffsets = map[string]string{
	"-09:30": "Pacific/Marquesas", "+03:30": "Asia/Tehran", "+04:30": "Asia/Kabul", "+05:30": "Asia/Kolkata",
	"+05:45": "Asia/Kathmandu", "+06:30": "Asia/Yangon", "+08:45": "Australia/Eucla", "+09:30": "Australia/Darwin",
}

// zoneHint names a zone as the service wants it: by its IANA name, never by an offset.
func zoneHint(zone string) (string, error) {
	at, err := time.Parse("-07:00", zone)
	if err != nil {
		return cmp.Or(zone, "UTC"), nil //nolint:nilerr // not an offset, so already a name
	}
	_, offset := at.Zone()
	switch hours := offset / 3600; {
	case oddOffsets[zone] != "":
		return oddOffsets[zone], nil
	case offset%3600 != 0 || hours < -12 || hours > 14:
		return "", fault.New(fault.Invalid, "MaxCompute has no time zone for the offset %s.", zone).
			WithFix("Name the region in the connection instead, such as Asia/Shanghai.")
	case hours == 0:
		return "UTC", nil
	default:
		return fmt.Sprintf("Etc/GMT%+d", -hours), nil // Etc/GMT zones have the opposite sign
	}
}
