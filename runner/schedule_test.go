package runner

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
)

func scheduleIn(t require.TestingT, fields, zoneName string, m spec.Mode) Schedule {
	zone, err := spec.LoadZone(zoneName)
	require.NoError(t, err)
	return ScheduleOf(spec.Job{Schedule: fields, Mode: m}, zone)
}

func TestNextTimesAcrossDaylightSaving(t *testing.T) {
	for _, c := range []struct {
		name, fields, zone string
		mode               spec.Mode
		after              string
		want               []string
	}{
		{
			"skipped time", "30 2 * * *", "America/New_York", spec.Merge, "2024-03-09T12:00:00Z",
			[]string{"03-10 03:00 -04", "03-11 02:30 -04"},
		},
		{
			"several skipped times", "*/20 2,3 * * *", "America/New_York", spec.Merge, "2024-03-09T12:00:00Z",
			[]string{"03-10 03:00 -04", "03-10 03:20 -04"},
		},
		{
			"skipped midnight", "@daily", "America/Sao_Paulo", spec.Merge, "2018-11-03T12:00:00Z",
			[]string{"11-04 01:00 -02", "11-05 00:00 -02"},
		},
		{
			"repeated time", "30 1 * * *", "America/New_York", spec.Merge, "2024-11-02T12:00:00Z",
			[]string{"11-03 01:30 -04", "11-04 01:30 -05"},
		},
		{"inside the repeat", "30 1 * * *", "America/New_York", spec.Merge, "2024-11-03T06:10:00Z", []string{"11-04 01:30 -05"}},
		{
			"hourly", "0 * * * *", "America/New_York", spec.Merge, "2024-11-03T04:30:00Z",
			[]string{"11-03 01:00 -04", "11-03 01:00 -05", "11-03 02:00 -05"},
		},
		{
			"hourly append", "0 * * * *", "America/New_York", spec.Append, "2024-11-03T04:30:00Z",
			[]string{"11-03 01:00 -04", "11-03 02:00 -05"},
		},
		{"fixed offset", "0 2 * * 1", "+08:00", spec.Merge, "2024-03-09T12:00:00Z", []string{"03-11 02:00 +08", "03-18 02:00 +08"}},
		{
			"end of a leap year", "0 12 * * *", "Europe/Berlin", spec.Merge, "2040-12-30T12:00:00Z",
			[]string{"12-31 12:00 +01", "01-01 12:00 +01"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			after, err := time.Parse(time.RFC3339, c.after)
			require.NoError(t, err)
			var got []string
			for _, at := range scheduleIn(t, c.fields, c.zone, c.mode).Upcoming(after, len(c.want)) {
				got = append(got, at.Format("01-02 15:04 -07"))
			}
			require.Equal(t, c.want, got)
		})
	}
}

func TestADailyJobRunsOnceForEveryDate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := rapid.SampledFrom([]string{
			"America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago", "Asia/Shanghai",
		}).Draw(t, "zone")
		fields := rapid.StringMatching(`(0|15|30|59) (0|1|2|3|23) \* \* \*`).Draw(t, "fields")
		schedule := scheduleIn(t, fields, zone, spec.Window)
		times := schedule.Upcoming(time.Unix(rapid.Int64Range(1.6e9, 2.3e9).Draw(t, "start"), 0), 370)
		day, _ := time.Parse(params.DateLayout, params.BusinessDate(times[0]))
		for i, at := range times {
			date := day.AddDate(0, 0, i).Format(params.DateLayout)
			require.Equal(t, date, params.BusinessDate(at))
			manual, err := schedule.TimeFor(date)
			require.NoError(t, err)
			require.True(t, manual.Equal(at), "%v is not %v", manual, at)
		}
	})
}

func TestManualRunsTakeTheFirstTimeOfDay(t *testing.T) {
	for fields, want := range map[string]string{"": "03-10 00:00", "30 14,2 * * 3": "03-10 02:30"} {
		at, err := scheduleIn(t, fields, "Asia/Shanghai", spec.Merge).TimeFor("20240309")
		require.NoError(t, err)
		require.Equal(t, want, at.Format("01-02 15:04"))
	}
}
