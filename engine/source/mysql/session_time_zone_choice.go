package mysql

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// zones chooses the session's time zone for each table that a job reads.
type zones struct {
	client *client
	// clock is for a session at the zone's standard offset.
	clock *clock
	// zoned has an entry for each view or table whose values may depend on the session's time zone.
	zoned map[spec.TableName]zoning
}

// zoning says how to read a view or table whose values may depend on the session's time zone.
//
// A view's expressions, such as FROM_UNIXTIME(made), cannot be rewritten as a filter can. So the session is set to the
// connection's zone if possible. Otherwise the view is read at a fixed offset, but only if that gives the same rows.
type zoning struct {
	// clock is for a session in the connection's zone. It is nil if the server lacks that zone. It is also nil if TIMESTAMP
	// columns are read, because such a session cannot tell apart the two occurrences of an hour that daylight saving repeats.
	clock         *clock
	needsInstants bool
	// inputs are the columns whose values may be converted by the session's zone.
	inputs []timeInput
}

func (z zones) clockOf(name spec.TableName) *clock { return cmp.Or(z.zoned[name].clock, z.clock) }

// chooseClock decides which session zone to use for a table, view or query, given the tables that it reads.
func (z zones) chooseClock(ctx context.Context, name spec.TableName, t *tracer, read []*table, needsInstants bool) error {
	if len(z.clock.shifts) == 0 || !slices.ContainsFunc(read, t.dependsOnZone) {
		return nil
	}
	z.zoned[name] = zoning{needsInstants: needsInstants, inputs: t.timeInputs(read)}
	if needsInstants || t.err != nil {
		return z.client.explain(ctx, t.err, name)
	}
	known, err := z.serverZone(ctx)
	if known != "" {
		z.zoned[name] = zoning{clock: &clock{zone: z.clock.zone, session: known}}
	}
	return z.client.explain(ctx, err, name)
}

// serverZone returns the server's name for the connection's zone, or "" if it has none.
func (z zones) serverZone(ctx context.Context) (string, error) {
	now := time.Now()
	for _, name := range []string{z.clock.zone.String(), "SYSTEM"} {
		if agrees, err := z.zoneAgrees(ctx, name, append(weeks(now.Year()), z.clock.pastPeriods(now)...)); err != nil {
			return "", err
		} else if agrees {
			return name, nil
		}
	}
	return "", nil
}

// zoneAgrees reports whether a named zone on the server gives the same local times as the connection's zone, at some UTC times.
func (z zones) zoneAgrees(ctx context.Context, name string, moments []time.Time) (bool, error) {
	answer, err := z.client.askOne(ctx, "SELECT "+plan.JoinEach(moments, " AND ", func(at time.Time) string {
		utc, local := at.Format(time.DateTime), at.In(z.clock.zone).Format(time.DateTime)
		return fmt.Sprintf("CONVERT_TZ('%s', '+00:00', %s) = '%s'", utc, quoteText(name), local)
	}))
	return answer == "1", err
}

// holdShiftedTimes reports whether any input column holds a time at which the zone's offset differed from the session'z.
func (z zones) holdShiftedTimes(ctx context.Context, inputs []timeInput) (hold bool, err error) {
	conditions := map[spec.TableName][]string{}
	for _, input := range inputs {
		conditions[input.table] = append(conditions[input.table], z.clock.shifted(quoteName(input.column), input.kind)...)
	}
	for name, anyOf := range conditions {
		sql := "SELECT 1 FROM " + z.client.qualified(name) + " WHERE " + strings.Join(anyOf, " OR ") + " LIMIT 1"
		st := statement{sql: sql, zone: z.clock.session}
		err := z.client.withSession(ctx, checksumTimeoutFactor*z.client.settings.ReadTimeout, func(c *session) error {
			return c.query(ctx, st, func(rows driver.Rows) error { return eachRecord(rows, func(record) { hold = true }) })
		})
		// Ignore a permission error: the user may be allowed to read a view, but not the tables behind it.
		if hold || (err != nil && !fault.Is(z.client.explain(ctx, err, name), fault.Permission)) {
			return hold, err
		}
	}
	return false, nil
}
