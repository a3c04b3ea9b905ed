// Package i18n holds sentences that are made in one place, perhaps stored, and shown later in the reader's language.
//
// The English sentence is its own key. Translations are in zh/*.yaml, one file for each package.
package i18n

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Format is an English sentence with placeholders: %s for any value, %d for a count (shown with thousands separators),
// %[2]s or %[2]d to reorder in a translation, and {row|rows} to agree with the count before it.
//
// It is a type of its own so that only constants convert to it. That keeps users' text out of formats, and lets a test
// find every sentence that lacks a translation.
type Format string

// Text is a sentence with its values, a setting, or a value that is never translated.
type Text struct {
	format Format
	args   []Text
	// value is set for a Text that is a raw value or a setting, and not a sentence.
	value Part
	// stored is set for a sentence that was read from JSON, in place of format and args.
	stored *storedText
}

// Part is a piece of a sentence: either plain words, or a setting, which pages show by its label and commands by its key.
type Part struct {
	Words   string
	Setting Setting
}

// New makes a sentence. An argument may be a Text, a Setting or a Choice; any other is printed as it is.
func New(format Format, args ...any) Text {
	text := Text{format: format}
	for _, arg := range args {
		text.args = append(text.args, textOf(arg))
	}
	return text
}

func textOf(arg any) Text {
	switch arg := arg.(type) {
	case Text:
		return arg
	case Setting:
		return Text{value: Part{Setting: arg}}
	case Choice:
		return textOf(arg.Setting())
	}
	return Raw(fmt.Sprint(arg))
}

// Raw wraps text that is never translated, such as a name, a SQL statement or a server's error message.
func Raw(s string) Text { return Text{value: Part{Words: s}} }

// IsZero reports whether there is nothing to show.
func (t Text) IsZero() bool { return !t.isSentence() && t.value == Part{} }

func (t Text) isSentence() bool { return t.format != "" || t.stored != nil }

// Pattern is a short hash that is the same for sentences that differ only in the names and numbers in them.
func (t Text) Pattern() string {
	if t.stored != nil {
		return t.stored.Pattern
	}
	pattern := string(t.format) + t.value.Words
	for _, arg := range t.args {
		if arg.isSentence() {
			pattern += "\n" + arg.Pattern()
		}
	}
	hash := fnv.New32a()
	hash.Write([]byte(pattern))
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}

// WithValues returns the sentence with change applied to each of its values, such as to redact secrets. In a sentence that was
// read from JSON the values are already filled in, so change is applied to all of its text.
func (t Text) WithValues(change func(string) string) Text {
	t.value.Words = change(t.value.Words)
	t.args = slices.Clone(t.args)
	for i, arg := range t.args {
		t.args[i] = arg.WithValues(change)
	}
	if t.stored != nil {
		t.stored = &storedText{English: t.stored.English.with(change), Chinese: t.stored.Chinese.with(change), Pattern: t.stored.Pattern}
	}
	return t
}

// String returns the English sentence, with settings by their keys.
func (t Text) String() string { return t.In(English) }

// In returns the sentence in a language, with settings shown by their keys, as the command line, the API and files name them.
func (t Text) In(lang Lang) string { return t.parts(lang).keyed() }

// Labelled returns the sentence in a language, with settings shown by their labels, as pages and alerts name them.
func (t Text) Labelled(lang Lang) string {
	var out strings.Builder
	for _, part := range t.LabelledParts(lang) {
		out.WriteString(part.Words)
	}
	return out.String()
}

// LabelledParts returns the same text as Labelled in pieces, so that a page can link to the settings. A setting's Words are its
// label.
func (t Text) LabelledParts(lang Lang) []Part {
	all := t.parts(lang)
	for i, part := range all {
		if part.Setting == "" {
			continue
		}
		all[i].Words = part.Setting.mention(lang)
		// Chinese puts spaces around a key, as around any Latin word, but none around quotation marks.
		if lang == Chinese && strings.HasPrefix(all[i].Words, "“") {
			if i > 0 {
				all[i-1].Words = strings.TrimSuffix(all[i-1].Words, " ")
			}
			if i+1 < len(all) {
				all[i+1].Words = strings.TrimPrefix(all[i+1].Words, " ")
			}
		}
	}
	return all
}

// Searchable returns the sentence in both languages, with keys and with labels, one version on each line.
func (t Text) Searchable() string {
	var ways []string
	for _, lang := range []Lang{English, Chinese} {
		all := t.parts(lang)
		ways = append(ways, all.keyed())
		if slices.ContainsFunc(all, func(part Part) bool { return part.Setting != "" }) {
			ways = append(ways, t.Labelled(lang))
		}
	}
	return strings.Join(slices.Compact(ways), "\n")
}

// parts is a sentence in one language. Adjacent words are always merged into one Part.
type parts []Part

func (p *parts) add(added ...Part) {
	for _, part := range added {
		last := len(*p) - 1
		if last >= 0 && part.Setting == "" && (*p)[last].Setting == "" {
			(*p)[last].Words += part.Words
		} else if part != (Part{}) {
			*p = append(*p, part)
		}
	}
}

func (p parts) keyed() string {
	var out strings.Builder
	for _, part := range p {
		out.WriteString(part.Words)
		out.WriteString(part.Setting.Key())
	}
	return out.String()
}

func (p parts) with(change func(string) string) (changed parts) {
	for _, part := range p {
		changed.add(Part{Words: change(part.Words), Setting: part.Setting})
	}
	return changed
}

func (t Text) parts(lang Lang) parts {
	switch {
	case t.stored != nil && lang == Chinese:
		return slices.Clone(t.stored.Chinese)
	case t.stored != nil:
		return slices.Clone(t.stored.English)
	case t.format == "":
		return parts{t.value}
	}
	return fill(lang.translate(t.format), t.args, lang)
}

var placeholder = regexp.MustCompile(`%%|%(?:\[(\d)\])?([sd])|\{([\w ]+)\|([\w ]+)\}`)

func fill(format string, args []Text, lang Lang) (filled parts) {
	if !strings.ContainsAny(format, "%{") {
		return parts{{Words: format}}
	}
	next, lastCount := 0, ""
	for _, match := range placeholder.FindAllStringSubmatch(format, -1) {
		whole, index, verb, singular, plural := match[0], match[1], match[2], match[3], match[4]
		before, after, _ := strings.Cut(format, whole)
		filled.add(Part{Words: before})
		format = after
		if index != "" {
			next = int(index[0] - '1')
		}
		switch {
		case whole == "%%":
			filled.add(Part{Words: "%"})
		case verb == "" && lastCount == "1":
			filled.add(Part{Words: singular})
		case verb == "":
			filled.add(Part{Words: plural})
		case next < 0 || next >= len(args):
			filled.add(Part{Words: whole})
		case verb == "d":
			lastCount = args[next].In(lang)
			filled.add(Part{Words: withSeparators(lastCount)})
			next++
		default:
			filled.add(args[next].parts(lang)...)
			next++
		}
	}
	filled.add(Part{Words: format})
	return filled
}

func withSeparators(number string) string {
	if count, err := strconv.ParseInt(number, 10, 64); err == nil {
		return Count(count)
	}
	return number
}

// Count writes a number with thousands separators, as both languages do.
func Count(n int64) string { return printer.Sprint(n) }
