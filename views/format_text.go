// Package views draws the console's pages. It runs no queries: handlers bring all that a page shows.
//
// A page is Page around the shared components of layout, display_components, form_fields and html_table.templ. Icons are named "ti-NAME",
// and static/update adds a new one to the sprite.
package views

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/maxsync/maxsync/i18n"
)

// T returns a sentence in the reader's language.
func T(ctx context.Context, format i18n.Format, args ...any) string {
	return Say(ctx, i18n.New(format, args...))
}

// Say translates an i18n.Text into the reader's language. Message does the same, and also links the settings in the text.
func Say(ctx context.Context, text i18n.Text) string { return text.Labelled(i18n.LangOf(ctx)) }

// Bytes formats a size, such as "1.5 MiB".
func Bytes(n int64) string {
	size, units := float64(n), []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	if n < 1024 {
		return strconv.FormatInt(n, 10) + " B"
	}
	return strconv.FormatFloat(size, 'f', 1, 64) + " " + units[0]
}

// Span writes a length of time in its two largest units.
func Span(d time.Duration) i18n.Text {
	switch seconds := int64(d.Round(time.Second).Seconds()); {
	case d < time.Second:
		return i18n.New("%d ms", max(d, 0).Milliseconds())
	case d < 10*time.Second:
		return i18n.New("%s s", strconv.FormatFloat(d.Seconds(), 'f', 1, 64))
	case seconds < 60:
		return i18n.New("%s s", seconds)
	case seconds < 3600:
		return i18n.New("%d min %d s", seconds/60, seconds%60)
	default:
		return i18n.New("%d h %d min", seconds/3600, seconds%3600/60)
	}
}

// Day writes a business date, YYYYMMDD, with dashes. Anything else is returned as it is.
func Day(date string) string {
	if day, err := time.Parse("20060102", date); err == nil {
		return day.Format(time.DateOnly)
	}
	return date
}

// relative formats a time relative to now, such as "3 hours ago", which needs no time zone.
func relative(at, now time.Time) i18n.Text {
	var amount i18n.Text
	switch gap := at.Sub(now).Abs(); {
	case gap < time.Minute && at.After(now):
		return i18n.New("within a minute")
	case gap < time.Minute:
		return i18n.New("just now")
	case gap < time.Hour:
		amount = i18n.New("%d {minute|minutes}", int(gap.Minutes()))
	case gap < 48*time.Hour:
		amount = i18n.New("%d {hour|hours}", int(gap.Round(time.Hour).Hours()))
	default:
		amount = i18n.New("%d {day|days}", int(gap.Round(24*time.Hour).Hours()/24))
	}
	if at.After(now) {
		return i18n.New("in %s", amount)
	}
	return i18n.New("%s ago", amount)
}

// joined joins the parts that are not empty with " · ".
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " · ")
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		return *pointer
	}
	return value
}

var wordEnds = strings.NewReplacer("_", "_<wbr>", ".", ".<wbr>")

// Name shows the name of a table, column or job so that a long one wraps between its words.
func Name(name string) templ.Component { return templ.Raw(breakable(name)) }

func breakable(name string) string { return wordEnds.Replace(templ.EscapeString(name)) }
