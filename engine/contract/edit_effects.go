package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Effect is what an edit of a job does to the rows that are loaded. The constants go from the mildest to the most serious.
type Effect string

// What an edit of a job can do to the rows that are already loaded.
const (
	// Same leaves the rows as they are.
	Same Effect = "same"
	// Extend adds, renames or widens columns, and fills them.
	Extend Effect = "extend"
	// Reload has the next run make the target equal to the source.
	Reload Effect = "reload"
	// Ask may lose or double rows. The next run counts them and asks, or refuses.
	Ask Effect = "ask"
)

var byWeight = []Effect{Same, Extend, Reload, Ask}

// Edit is the result of Compare. Effect and Notes are shown to people. The other fields tell the next run what to do.
type Edit struct {
	Effect Effect      `json:"effect"`
	Notes  []i18n.Text `json:"notes,omitempty"`

	// Refusal, if it is set, stops the runs for as long as the target holds rows.
	Refusal error `json:"-"`
	// Warnings tell of loaded rows that the edit will not change, such as old rows that a new mask does not reach.
	Warnings []i18n.Text `json:"-"`
	// Recompare is set if every row must be compared again.
	Recompare bool `json:"-"`
	// Rewritten names the columns whose loaded values are not those that the job now gives them.
	Rewritten []string `json:"-"`
	// NewFormat is set if any value may be written differently, NewPlaces if rows may go to other partitions, and NewKey if the key
	// has other columns.
	NewFormat, NewPlaces, NewKey bool `json:"-"`
	// NewOrigin is set if the rows come from another table, where the same key may be another row. NewSpelling is set if the same
	// row may now have another key value, as after a change of time zone.
	NewOrigin, NewSpelling bool `json:"-"`
	// Adopts is set if the job has written none of the rows that the target may hold.
	Adopts bool `json:"-"`
	// NewFilter is set if other rows may be picked.
	NewFilter bool `json:"-"`
	// NewTimes is set if rows are partitioned by another time column than before.
	NewTimes bool `json:"-"`
	// NewHours is set if a business date stands for other hours than before: in another zone, or after an hourly filter, whose runs
	// load the hours of the following day.
	NewHours bool `json:"-"`
	// Claims names the columns that the target already has, and that the job now fills for the first time. Any values in them are
	// someone else's.
	Claims []string `json:"-"`
	// RisksValues is set if a row that is replaced or removed may take values with it that exist nowhere else.
	RisksValues bool `json:"-"`
	// EndsKeeping is set if the target may hold rows or values that the source lacks, and the edited job would remove them.
	// EndsSnapshots is the same for snapshots of past days.
	EndsKeeping, EndsSnapshots bool `json:"-"`
	// StartsKeeping is set if the edited job keeps rows that it would have removed or replaced before the edit.
	StartsKeeping bool `json:"-"`
}

// DoubtsRows reports whether a run must count the loaded rows that match no source row, even if the job keeps such rows. After
// these edits they may be duplicates under an old key, and not deleted rows.
func (e *Edit) DoubtsRows() bool {
	return e.Adopts || e.NewKey || e.NewOrigin || e.NewSpelling || e.NewTimes || e.RisksValues
}

func (e *Edit) note(effect Effect, format i18n.Format, args ...any) {
	if slices.Index(byWeight, effect) > slices.Index(byWeight, e.Effect) {
		e.Effect = effect
	}
	e.Notes = append(e.Notes, i18n.New(format, args...))
}

func (e *Edit) refuse(refusal error) {
	e.Refusal = cmp.Or(e.Refusal, refusal)
	e.note(Ask, "Runs will stop while the target holds rows. %s", fault.From(refusal).Message)
}

func (e *Edit) warn(format i18n.Format, args ...any) {
	e.Warnings, e.Notes = append(e.Warnings, i18n.New(format, args...)), append(e.Notes, i18n.New(format, args...))
}

// Compare says what an edit does to a target's rows. stored is the contract of the last write, or nil before the first. wanted is
// the edited job's contract, and p is the plan that it came from, or nil.
func Compare(stored *Contract, wanted Contract, p *plan.Plan) Edit {
	e := Edit{Effect: Same}
	if stored == nil {
		e.Adopts = true
		return e
	}
	if p != nil {
		stored = stored.Renamed(p.Renames)
		for _, rename := range p.Renames {
			e.note(Extend, "The column %s becomes %s, with the values that it holds.", rename.From, rename.To)
		}
	}
	changed := changedClasses(stored, &wanted)
	e.NewFormat, e.NewFilter = changed[Values], changed[Filter]
	e.NewHours = stored.Zone != wanted.Zone || stored.Hourly && !wanted.Hourly
	if p != nil && p.Exists && wanted.Compares() {
		e.Claims = claims(stored, p)
	}
	e.compareColumns(stored, &wanted)
	e.compareIdentity(stored, &wanted, changed)
	reloads := len(changed) > 0 || e.NewOrigin || e.NewKey || e.NewPlaces || !isSameServer(stored, &wanted) || e.NewHours ||
		stored.Mode != wanted.Mode || stored.mode().Keeps != wanted.mode().Keeps || stored.mode().Marks != wanted.mode().Marks ||
		anyPeer(stored, &wanted, hasMoved)
	switch e.Recompare = e.Recompare || reloads; {
	case !reloads:
	// Each upload has its own settings, so a difference from the last upload is not an edit.
	case wanted.mode().Adds && wanted.Server.Driver().Uploads:
	case wanted.mode().Adds:
		e.note(Reload, "Rows that are loaded stay as they are. The change holds for those that later runs add.")
	case wanted.mode().Overwrites:
		e.note(Reload, "The next run replaces its rows under the new settings.")
	case wanted.mode().Versions:
		e.note(Reload, "The next run compares every row, and begins a new version of each that differs. Closed versions stay as they are.")
	case wanted.mode().Marks:
		e.note(Reload, "The next run compares every row, rewrites those that differ, and marks those that the source no longer gives.")
	case wanted.mode().Keeps:
		e.note(Reload, "The next run compares every row, and rewrites those that differ. Rows that the source no longer gives stay as they are.")
	default:
		e.note(Reload, "The next run compares every row, rewrites those that differ, and removes those that the source no longer gives.")
	}
	e.compareModes(stored, &wanted, changed, p)
	return e
}

func claims(stored *Contract, p *plan.Plan) (names []string) {
	filled := p.Sourced()
	if mark, marks := p.Mark(); marks && !stored.mode().Marks {
		filled = append(slices.Clip(filled), mark)
	}
	for _, field := range filled {
		_, wasFilled := stored.Column(field.Target.Name)
		if !wasFilled && !slices.Contains(plan.ColumnNames(p.Missing), field.Target.Name) {
			names = append(names, field.Target.Name)
		}
	}
	return names
}

func changedClasses(stored, wanted *Contract) map[Class]bool {
	changed := map[Class]bool{}
	for _, settings := range []map[string]string{stored.Settings, wanted.Settings} {
		for path := range settings {
			if stored.Settings[path] != wanted.Settings[path] {
				changed[Classes[path]] = true
			}
		}
	}
	return changed
}

func (e *Edit) compareColumns(stored, wanted *Contract) {
	newRules := !slices.Equal(stored.Rules, wanted.Rules)
	stricter := slices.ContainsFunc(wanted.Rules, func(rule string) bool { return !slices.Contains(stored.Rules, rule) })
	holdsOldRows := wanted.mode().Keeps || wanted.Partitioned
	for _, now := range wanted.Columns {
		before, found := stored.Column(now.Target)
		if before.Nested && holdsOldRows && (stricter || before.Form != now.Form && now.Mask == "") {
			e.warn("The rules for what is inside %s have changed, but the rows that are not read again keep their earlier JSON until the target is rebuilt.", now.Source)
		}
		respelt := differs(before.Spelling, now.Spelling)
		isBack := before.Gone && (before.Left || before.Source == now.Source)
		recoded := before.Mask != now.Mask || before.Expression != now.Expression || respelt || now.Zoned && stored.Zone != wanted.Zone
		// The source writes its own text for a number or a time, such as 0007 for a ZEROFILL 7.
		becomesText := differs(string(before.Kind), string(now.Kind)) && now.Kind == plan.Text
		// Rewritten columns are listed because a table with no key has to match its rows by the other columns.
		rewritten := recoded || becomesText || before.Source != now.Source || before.Form != now.Form || before.Nested && newRules
		switch {
		case now.Left:
			if !before.Left {
				e.note(Extend, "%s is no longer loaded.", now.Target)
			}
			continue
		case isBack && wanted.Compares():
			e.RisksValues = true
			e.note(Ask, "The source has a column %s again. A run counts the loaded rows that it would change, and asks.", now.Source)
		case isBack && !before.Emptied && wanted.mode().Overwrites && stored.Partitioned:
			e.EndsKeeping = true
			e.note(Ask, "The source has a column %s again. A run asks before it replaces a partition that was loaded earlier.", now.Source)
		case !found || before.Left:
			e.note(Extend, "The column %s is added, and filled for the rows that a run reads.", now.Target)
		case rewritten:
			e.note(Reload, "The values of %s change in the rows that a run reads.", now.Target)
		default:
			continue
		}
		e.Recompare, e.Rewritten = true, append(e.Rewritten, now.Target)
		if found && policy.ShowsMore(before.Mask, now.Mask) && holdsOldRows {
			e.warn("%s has a new mask, but the rows that are not read again keep their earlier values until the target is rebuilt.", now.Source)
		}
		movesOn := func(other Column) bool {
			return !other.Left && other.Source == before.Source && other.Target != now.Target
		}
		if found && before.Source != now.Source && wanted.mode().Keeps && slices.ContainsFunc(wanted.Columns, movesOn) {
			e.refuse(fault.At("source.columns", "The loaded column %s would be filled from %s, while its rows that are not read again keep the values of %s. Rename one column at a time, with a run after each.", now.Target, now.Source, before.Source))
		}
		// A wider type alone does not change a key's values, so only the conversion is compared.
		hasNewValues := recoded || before.Source != now.Source || conversionOf(before) != conversionOf(now) || becomesText
		if slices.Contains(wanted.Key, now.Target) && found && hasNewValues {
			e.NewSpelling = true
		}
		// A job that keeps deleted rows would hold each row under its old key and its new one. Other jobs remove the old one.
		if slices.Contains(wanted.Key, now.Target) && wanted.mode().Keeps && (!found || recoded) {
			if found && before.Mask == "" && now.Mask == spec.Hash {
				e.refuse(fault.At("key", "The rows that are loaded have clear values in the key column %s, so they would be there twice. Rebuild the target to hash them.", now.Target))
			} else {
				e.refuse(ErrOtherKeys(now.Target))
			}
		}
	}
}

// conversionOf returns the part of a column's Form that follows its type, which says how its values are converted.
func conversionOf(column Column) string {
	_, conversion, _ := strings.Cut(column.Form, " ")
	return conversion
}

func (e *Edit) compareModes(stored, wanted *Contract, changed map[Class]bool, p *plan.Plan) {
	newPlacement := changed[Placement]
	// With each upload a person chooses the partition, and whether to replace its rows, so there is nothing to warn of.
	if wanted.Server.Driver().Uploads {
		return
	}
	was, now := stored.mode(), wanted.mode()
	e.StartsKeeping = now.Keeps && (!was.Keeps || e.NewOrigin)
	endsDays := stored.Snapshots != "" && stored.Snapshots != wanted.Snapshots
	holdsGone := slices.ContainsFunc(wanted.Columns, func(column Column) bool { return column.Gone })
	if p != nil {
		// A column that the job has never filled holds someone else's values.
		holdsGone = holdsGone || (now.Overwrites || e.NewOrigin) && slices.ContainsFunc(p.Fields, func(field plan.Field) bool {
			_, isKnown := wanted.Column(field.Target.Name)
			return !isKnown && !field.IsOwn && (now.Overwrites || !field.HasSource())
		})
	}
	// A merge keeps the values of a dropped column when it updates a row, but only while the row keeps its key.
	mayRemoveRows := !now.Keeps && (e.NewSpelling || e.NewOrigin || changed[Tables] || changed[Filter])
	losesKeys := now.Compares() && (e.NewKey || mayRemoveRows)
	dropsGone := holdsGone && was.Compares() && (now.Overwrites || losesKeys)
	if e.EndsSnapshots = stored.Partitioned && (newPlacement || stored.Mode != wanted.Mode || endsDays); e.EndsSnapshots && !now.Adds {
		e.note(Ask, "The target's partitions hold the rows of earlier runs. A run asks before it replaces any of them.")
	}
	stopsKeeping := (was.Keeps && !now.Keeps) || (now.Overwrites && stored.ByTime)
	e.EndsKeeping = e.EndsKeeping || stopsKeeping
	if stopsKeeping && !e.EndsSnapshots {
		e.note(Ask, "The target may hold rows that the source no longer has. A run counts them, and asks before it removes any.")
	}
	if was.Marks && !now.Marks {
		e.note(Reload, "The column %s stays, but no longer says which rows have been deleted.", plan.DeletedAt)
	}
	// A history table keeps the old version of every row that it replaces, so it loses nothing.
	if now.Versions {
		return
	}
	if dropsGone {
		e.EndsKeeping, e.RisksValues = e.EndsKeeping || now.Overwrites, true
		e.note(Ask, "The target holds values of a column that the source has dropped. A run asks before it replaces their rows.")
	}
	switch {
	case !now.Keeps || !now.Compares():
	case now.KeyInPartition && e.NewPlaces && len(wanted.Key) == 0 && hasOtherLayout(stored, wanted):
		e.refuse(ErrOtherPlaces())
	case now.KeyInPartition && newPlacement:
		e.note(Ask, "Loaded rows may belong in other partitions now. A run counts them, and asks before it moves any.")
	case e.NewKey:
		e.note(Ask, "Loaded rows may share the new key. A run counts them, and asks before it makes one row of several.")
	case e.NewOrigin && len(wanted.Key) > 0:
		e.note(Ask, "The rows come from another table, where the same key may be another row. A run counts the loaded rows that it lacks or would replace, and asks.")
	case e.NewFilter && e.RisksValues && !wanted.UniqueKey:
		e.note(Ask, "The source may have several rows with one key, so the new filter may give another row for a loaded key. A run counts the rows that it would replace, and asks.")
	case e.NewSpelling:
		e.note(Ask, "A loaded row may now be read with another key or time, and be added again. If some match none of the source's, a run counts them and asks.")
	}
}

// ErrOtherPlaces is the error for an edit that would load rows a second time, into other partitions.
func ErrOtherPlaces() error {
	return fault.At("partition_by", "The mode, creation time, period or time zone has changed, so rows would go to other partitions than before and be there twice. Change it back, or choose a new target table.")
}

// ErrOtherKeys is the error for an edit that would load rows a second time, under other key values.
func ErrOtherKeys(columns ...string) error {
	return fault.At("key", "The rows that are loaded have other values in the key column %s, or none, so they would be there twice. Change it back, or choose a new target table.", plan.ListNames(columns))
}
