package handlers

import (
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/fault"
)

// decodeSchedule returns the cron schedule that the fields of views.SchedulePicker describe.
func decodeSchedule(values url.Values) (string, error) {
	weekday := "*"
	switch values.Get("when.every") {
	case "never":
		return "", nil
	case "hour":
		minute, err := strconv.Atoi(values.Get("when.minute"))
		if err != nil || minute < 0 || minute > 59 {
			return "", fault.At("when.minute", "Give a number from %d to %d.", 0, 59)
		}
		return fmt.Sprintf("%d * * * *", minute), nil
	case "week":
		weekday = values.Get("when.weekday")
		fallthrough
	case "day":
		at, err := time.Parse("15:04", values.Get("when.time"))
		if err != nil {
			return "", fault.At("when.time", "Give a time of day, such as 02:00.")
		}
		return fmt.Sprintf("%d %d * * %s", at.Minute(), at.Hour(), weekday), nil
	}
	if written := lines(values["schedule"]); len(written) > 0 {
		return written[0], nil
	}
	return "", fault.At("schedule", "This is required.")
}
