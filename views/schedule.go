package views

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
)

// pickable matches the cron schedules that the hourly, daily and weekly pickers can show and write back unchanged.
var pickable = regexp.MustCompile(`^([1-5]?\d) (\*|1?\d|2[0-3]) \* \* (\*|[0-6])$`)

// ScheduleValues returns the values of SchedulePicker for a cron schedule.
func ScheduleValues(schedule string) url.Values {
	values := url.Values{
		"when.every": {"cron"}, "when.minute": {"0"}, "when.time": {"02:00"}, "when.weekday": {"1"}, "schedule": {schedule},
	}
	parts := pickable.FindStringSubmatch(schedule)
	switch {
	case schedule == "":
		values.Set("when.every", "never")
	case parts == nil:
	case parts[2] == "*" && parts[3] == "*":
		values.Set("when.every", "hour")
		values.Set("when.minute", parts[1])
	case parts[2] != "*":
		values.Set("when.every", "day")
		values.Set("when.time", fmt.Sprintf("%02s:%02s", parts[2], parts[1]))
		if parts[3] != "*" {
			values.Set("when.every", "week")
			values.Set("when.weekday", parts[3])
		}
	}
	return values
}

// ScheduleName describes an hourly, daily or weekly schedule in words. It returns any other cron schedule unchanged.
func ScheduleName(ctx context.Context, schedule string) string {
	values := ScheduleValues(schedule)
	switch values.Get("when.every") {
	case "hour":
		return T(ctx, "Every hour at minute %s", values.Get("when.minute"))
	case "day":
		return T(ctx, "Every day at %s", values.Get("when.time"))
	case "week":
		return T(ctx, "Every %s at %s", labelOf(weekdayOptions(ctx), values.Get("when.weekday")), values.Get("when.time"))
	}
	return schedule
}
