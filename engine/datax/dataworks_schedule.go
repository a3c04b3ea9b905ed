package datax

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// minHighPriority is the lowest DataWorks priority (they run from 1 to 8) that is imported as priority: high.
const minHighPriority = 5

var timeoutUnits = map[string]time.Duration{"HOURS": time.Hour, "MINUTES": time.Minute, "SECONDS": time.Second}

// readTiming imports a DataWorks node's schedule, or its workflow's if it has none. The schedule goes to the node's first job,
// which the other jobs follow.
func (c *converter) readTiming(n, flow *node, jobs []spec.Job) {
	trigger := n.at("trigger")
	if trigger.at("cron").isEmpty() && !flow.at("trigger").isEmpty() {
		c.ignore(trigger, "%s says this instead.", flow.at("trigger").path)
		trigger = flow.at("trigger")
	} else {
		c.ignore(flow.at("trigger"), "%s says this instead.", trigger.path)
	}
	if strings.EqualFold(trigger.at("type").text, "Manual") {
		c.honour(trigger, "The job runs only when someone starts it.")
	} else if !trigger.isEmpty() {
		c.readTrigger(trigger, &jobs[0], jobs[len(jobs)/2])
	}
	if state := n.at("recurrence"); !c.accept(state, []string{"Normal"}) {
		jobs[0].Paused = true
		c.differs(state, "The node does not run in DataWorks, so a new job for it is paused.")
	}
	var shared spec.Job
	c.readRunSettings(n, &shared)
	for i := range jobs {
		jobs[i].Take(shared, "owner", "priority", "retries", "timeout", "description")
	}
}

func (c *converter) readRunSettings(n *node, job *spec.Job) {
	job.Description, job.Owner = c.raw(n.at("description")), c.raw(n.at("owner"))
	c.becomes(n.at("description"), "description")
	c.becomes(n.at("owner"), "owner")
	if priority, given := c.number(n.at("priority")); given {
		c.becomes(n.at("priority"), "priority")
		if priority >= minHighPriority {
			job.Priority = spec.HighPriority
		}
	}
	if times, given := c.number(n.at("rerunTimes")); given {
		job.Retries = &times
		c.sets(n.at("rerunTimes"), "retries", times)
	}
	if mode := n.at("rerunMode"); !c.accept(mode, []string{"Allowed"}) {
		c.differs(mode, "MaxSync lets an editor run any job again.")
	}
	c.ignore(n.at("rerunInterval"), "MaxSync doubles the wait before each retry.")
	count, _ := c.number(n.at("timeout"))
	unit := timeoutUnits[strings.ToUpper(c.text(n.at("timeoutUnit")))]
	job.Timeout = spec.Duration(time.Duration(count) * unit)
	if count != 0 && unit == 0 {
		c.differs(n.at("timeout"), "The file does not say what unit this is in, so the job keeps its own time limit.")
	} else {
		c.becomes(n.at("timeout"), "timeout")
	}
	c.becomes(n.at("timeoutUnit"), "timeout")
}

// readTrigger converts a DataWorks trigger to the job's schedule. main is the node's sync or SQL job, whose connection determines
// the time zone.
func (c *converter) readTrigger(trigger *node, job *spec.Job, main spec.Job) {
	cron := c.required(trigger.at("cron"))
	schedule, err := fiveFields(c.raw(cron))
	if err != nil {
		c.refuseFor(cron, err)
		return
	}
	job.Schedule = schedule
	c.sets(cron, "schedule", schedule)
	if weekdays := strings.Fields(schedule)[4]; strings.ContainsAny(weekdays, "0123456") {
		c.remark(cron, Differs, "The weekdays are read as 1 for Monday to 7 for Sunday. Check the job's next run.")
	}
	connection, found := c.named(cmp.Or(main.Source.Connection, main.Target.Connection))
	if zone := trigger.at("timezone"); found && !zone.isEmpty() && !sameOffsets(zone.text, connection.Zone()) {
		c.differs(zone, "The schedule is in the zone of the connection %s, which is %s.", connection.Name, connection.Zone())
	}
	if end := trigger.at("endTime"); !end.isEmpty() && !strings.HasPrefix(end.text, "9999") {
		c.differs(end, "A job's schedule has no first or last day. Pause the job while it should not run.")
	}
	if start := trigger.at("startTime"); !start.isEmpty() && !strings.HasPrefix(start.text, "1970") {
		c.differs(start, "A job's schedule has no first or last day. Pause the job while it should not run.")
	}
	c.warnUnless(trigger.at("delaySeconds"), "A run starts at its scheduled time, with no delay.", "0")
	c.ignoreAll(trigger, ignoredKeys{"id type cycleType timezone startTime endTime", "With this value it changes nothing."})
}

// sameOffsets compares a zone such as Asia/Shanghai or GMT+08:00 with another, in winter and in summer.
func sameOffsets(name string, other *time.Location) bool {
	zone, err := spec.LoadZone(cmp.Or(strings.TrimPrefix(name, "GMT"), "UTC"))
	if err != nil {
		return false
	}
	sameIn := func(month time.Month) bool {
		return time.Date(2024, month, 1, 0, 0, 0, 0, zone).Equal(time.Date(2024, month, 1, 0, 0, 0, 0, other))
	}
	return sameIn(time.January) && sameIn(time.July)
}

var (
	leadingZero = regexp.MustCompile(`\b0(\d)`)
	untilSunday = regexp.MustCompile(`\b([1-6])-7\b`)
	sunday      = regexp.MustCompile(`\b7\b`)
)

// fiveFields converts a DataWorks cron expression to five-field cron. DataWorks adds a leading seconds field, and optionally a
// trailing year, which must be *.
func fiveFields(cron string) (string, error) {
	fields := strings.Fields(leadingZero.ReplaceAllString(strings.ReplaceAll(cron, "?", "*"), "$1"))
	if len(fields) == 7 && fields[6] == "*" {
		fields = fields[:6]
	}
	if len(fields) != 6 {
		return "", fault.New(fault.Invalid, "Write six cron fields, beginning with the second, such as 00 30 02 * * ?.")
	}
	if second, err := strconv.Atoi(fields[0]); err != nil || second != 0 {
		return "", fault.New(fault.Invalid, "A schedule goes by whole minutes. Make the first field 00.")
	}
	fields[5] = sunday.ReplaceAllString(untilSunday.ReplaceAllString(fields[5], "$1-6,0"), "0")
	schedule := strings.Join(fields[1:], " ")
	if _, err := spec.ParseSchedule(schedule); err != nil {
		return "", fault.New(fault.Invalid, "MaxSync has no schedule like this. It does not take L, W or #.")
	}
	return schedule, nil
}
