package value

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestParseType(t *testing.T) {
	for text, want := range map[string]string{
		"bigint": "BIGINT", "decimal(20, 0)": "DECIMAL(20,0)", "DECIMAL": "DECIMAL", "decimal(5)": "DECIMAL(5,0)",
		"varchar(10)": "VARCHAR(10)", "timestamp_ntz": "TIMESTAMP_NTZ",
	} {
		require.Equal(t, want, ParseType(text).String())
		require.NotEqual(t, Other, ParseType(text).Kind)
	}
	for _, text := range []string{"array<string>", "varchar", "int(11)", "decimal(2,5)", "", "string); drop table t"} {
		require.Equal(t, Type{Declared: text}, ParseType(text))
	}
}

func TestParseWallAgreesWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unix, fraction := rapid.Int64Range(-62135596800, 253402300799).Draw(t, "seconds"), rapid.Int64Range(0, 999999999).Draw(t, "nanos")
		at := time.Unix(unix, fraction).UTC()
		wall, nanos, _, real := ParseWall([]byte(at.Format(timeLayout)))
		require.True(t, real)
		require.Equal(t, at, time.Unix(wall, int64(nanos)).UTC())
	})
}

func TestParseWallTellsZeroDatesFromOtherText(t *testing.T) {
	for text, want := range map[string]bool{
		"0000-00-00": true, "0000-06-15": true, "2023-00-00": true, "2023-04-00 00:00:00": true, "2023-02-29": true,
		"2023-1-1": false, "2023-01-01 25:00:00": false, "2023-01-01 00:00:00.": false, "2023-01-01 00:00:00.1x": false, "": false,
	} {
		_, _, wellFormed, real := ParseWall([]byte(text))
		require.Equal(t, want, wellFormed, text)
		require.False(t, real, text)
	}
}

func TestClockFindsTheFirstInstantOfEachWallTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zones := rapid.SampledFrom([]string{"America/New_York", "Asia/Shanghai", "Australia/Lord_Howe", "UTC"})
		zone, err := time.LoadLocation(zones.Draw(t, "zone"))
		require.NoError(t, err)
		clock := Clock{Zone: zone}
		for range 20 {
			unix := rapid.Int64Range(-2e9, 4e9).Draw(t, "unix")
			if _, change := time.Unix(unix, 0).In(zone).ZoneBounds(); !change.IsZero() {
				unix = change.Unix() + rapid.Int64Range(-7200, 7200).Draw(t, "near")
			}
			_, offset := time.Unix(unix, 0).In(zone).Zone()
			require.Equal(t, unix+int64(offset), clock.Wall(unix))
			first, skipped := clock.Instant(clock.Wall(unix))
			require.False(t, skipped)
			require.LessOrEqual(t, first, unix)
			require.Equal(t, clock.Wall(unix), clock.Wall(first))
		}
	})
}
