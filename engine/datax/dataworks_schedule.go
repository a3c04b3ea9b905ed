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
func (w workflow) readTiming(n, flow *node, jobs []spec.Job) {
	trigger := n.at("trigger")
	if trigger.at("cron").isEmpty() && !flow.at("trigger").isEmpty() {
		trigger.yieldsTo(flow.at("trigger"))
		trigger = flow.at("trigger")
	} else {
		flow.at("trigger").yieldsTo(trigger)
	}
	if strings.EqualFold(trigger.at("type").literal, "Manual") {
		trigger.honour("The job runs only when someone starts it.")
	} else if !trigger.isEmpty() {
		w.readTrigger(trigger, &jobs[0], jobs[len(jobs)/2])
	}
	if state := n.at("recurrence"); !state.accept("Normal") {
		jobs[0].Paused = true
		state.differs("The node does not run in DataWorks, so a new job for it is paused.")
	}
	var shared spec.Job
	readRunSettings(n, &shared)
	for i := range jobs {
		jobs[i].Take(shared, "owner", "priority", "retries", "timeout", "description")
	}
}

func readRunSettings(n *node, job *spec.Job) {
	job.Description, job.Owner = n.at("description").raw(), n.at("owner").raw()
	n.at("description").becomes("description")
	n.at("owner").becomes("owner")
	if priority, given := n.at("priority").number(); given {
		n.at("priority").becomes("priority")
		if priority >= minHighPriority {
			job.Priority = spec.HighPriority
		}
	}
	if times, given := n.at("rerunTimes").number(); given {
		job.Retries = &times
		n.at("rerunTimes").sets("retries", times)
	}
	if mode := n.at("rerunMode"); !mode.accept("Allowed") {
		mode.differs("MaxSync lets an editor run any job again.")
	}
	n.at("rerunInterval").ignore("MaxSync doubles the wait before each retry.")
	count, _ := n.at("timeout").number()
	unit := timeoutUnits[strings.ToUpper(n.at("timeoutUnit").text())]
	job.Timeout = spec.Duration(time.Duration(count) * unit)
	if count != 0 && unit == 0 {
		n.at("timeout").differs("The file does not say what unit this is in, so the job keeps its own time limit.")
	} else {
		n.at("timeout").becomes("timeout")
	}
	n.at("timeoutUnit").becomes("timeout")
}

// readTrigger converts a DataWorks trigger to the job's schedule. main is the node's sync or SQL job, whose connection determines
// the time zone.
func (w workflow) readTrigger(trigger *node, job *spec.Job, main spec.Job) {
	cron := trigger.at("cron").required()
	schedule, err := fiveFields(cron.raw())
	if err != nil {
		cron.refuseFor(err)
		return
	}
	job.Schedule = schedule
	cron.sets("schedule", schedule)
	if weekdays := strings.Fields(schedule)[4]; strings.ContainsAny(weekdays, "0123456") {
		cron.remark(Differs, "The weekdays are read as 1 for Monday to 7 for Sunday. Check the job's next run.")
	}
	connection, found := w.connections.named(cmp.Or(main.Source.Connection, main.Target.Connection))
	if zone := trigger.at("timezone"); found && !zone.isEmpty() && !isZone(zone.literal, connection.Zone()) {
		zone.differs("The schedule is in the zone of the connection %s, which is %s.", connection.Name, connection.Zone())
	}
	if end := trigger.at("endTime"); !end.isEmpty() && !strings.HasPrefix(end.literal, "9999") {
		end.differs("A job's schedule has no first or last day. Pause the job while it should not run.")
	}
	if start := trigger.at("startTime"); !start.isEmpty() && !strings.HasPrefix(start.literal, "1970") {
		start.differs("A job's schedule has no first or last day. Pause the job while it should not run.")
	}
	trigger.at("delaySeconds").warnUnless("A run starts at its scheduled time, with no delay.", "0")
	trigger.ignoreKeys("id type cycleType timezone startTime endTime", neutralValue)
}

// isZone reports whether a name such as Asia/Shanghai or GMT+08:00 stands for a zone with the same offsets as another.
func isZone(name string, other *time.Location) bool {
	zone, err := spec.LoadZone(cmp.Or(strings.TrimPrefix(name, "GMT"), "UTC"))
	return err == nil && sameOffsets(zone, other)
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
