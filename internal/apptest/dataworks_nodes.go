package apptest

import "fmt"

// NodeTrigger is the key of a DataWorks node that runs at 01:00.
const NodeTrigger = `"trigger": {"cron": "00 00 01 * * ?"},`

// NodeFile returns a DataWorks file with one node. kind is DI or ODPS_SQL, and more holds further keys of the node, such as NodeTrigger.
func NodeFile(name, kind, code, more string) string {
	return fmt.Sprintf(`{"kind": "CycleWorkflow", "spec": {"nodes": [{"name": %q, "datasource": {"name": "warehouse"}, %s
		"script": {"runtime": {"command": %q}, "content": %q}}]}}`, name, more, kind, code)
}
