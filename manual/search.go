package manual

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/maxsync/maxsync/i18n"
)

const (
	// maxQueryLength, in characters, bounds the work that a search can cause, since searching needs no sign-in.
	maxQueryLength = 60
	maxResults     = 30
	// An excerpt has this many characters before and after the first match.
	excerptBefore, excerptAfter = 30, 130
)

// Result is a section that matches a search.
type Result struct {
	// Title names the page, and the section unless that is the page's first.
	Title, URL string
	Excerpt    []Fragment
	score      int
}

// Fragment is a piece of an excerpt. Matched says that the piece is one of the terms searched for.
type Fragment struct {
	Text    string
	Matched bool
}

// queryTerm matches a run of Chinese characters, or a word or key such as max_rejects. So "binlog过期" is two terms.
var queryTerm = regexp.MustCompile(`\p{Han}+|[\w.-]*\w`)

// Search returns the sections that contain every term of the query, the best first. Case is ignored.
//
// Chinese has no spaces between words, so a query such as 任务运行失败 may be in no page as written. Search then looks for
// the query's pairs of neighbouring characters, and returns the sections that contain at least half of the pairs.
func (m *Manual) Search(lang i18n.Lang, query string) []Result {
	characters := []rune(strings.ToLower(query))
	terms := queryTerm.FindAllString(string(characters[:min(len(characters), maxQueryLength)]), -1)
	if len(terms) == 0 {
		return nil
	}
	results := m.sectionsWith(lang, terms, len(terms))
	if pairs := chinesePairs(terms); len(results) == 0 && len(pairs) > len(terms) {
		results = m.sectionsWith(lang, pairs, (len(pairs)+1)/2)
	}
	return results
}

// chinesePairs replaces each Chinese term with its pairs of neighbouring characters: 补数据 becomes 补数 and 数据.
func chinesePairs(terms []string) (pairs []string) {
	for _, term := range terms {
		characters := []rune(term)
		if len(characters) < 2 || !unicode.Is(unicode.Han, characters[0]) {
			pairs = append(pairs, term)
			continue
		}
		for i := range len(characters) - 1 {
			pairs = append(pairs, string(characters[i:i+2]))
		}
	}
	return pairs
}

// sectionsWith ranks the sections that contain at least the needed number of terms. Equal scores keep the order of the contents.
func (m *Manual) sectionsWith(lang i18n.Lang, terms []string, needed int) (results []Result) {
	quoted := make([]string, len(terms))
	for i, term := range terms {
		quoted[i] = regexp.QuoteMeta(term)
	}
	anyTerm := regexp.MustCompile("(?i)" + strings.Join(quoted, "|"))
	for _, chapter := range m.Contents(lang) {
		for _, page := range chapter.Pages {
			for _, section := range page.Sections {
				if found, score := section.match(terms); found >= needed {
					results = append(results, newResult(page, section, score, anyTerm))
				}
			}
		}
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(b.score, a.score) })
	return results[:min(len(results), maxResults)]
}

// match counts the terms that the section contains, and scores the section. A term in the heading outweighs repeats in the text.
func (s Section) match(terms []string) (found, score int) {
	const forEachTerm, forHeading, mostRepeats = 10, 10, 5
	title, text := strings.ToLower(s.Title), strings.ToLower(s.plainText)
	for _, term := range terms {
		inHeading, repeats := strings.Contains(title, term), strings.Count(text, term)
		if inHeading {
			score += forHeading
		}
		if inHeading || repeats > 0 {
			found++
			score += forEachTerm + min(repeats, mostRepeats)
		}
	}
	return found, score
}

func newResult(page *Page, section Section, score int, anyTerm *regexp.Regexp) Result {
	result := Result{Title: page.Title, URL: page.URL(), Excerpt: excerpt(section.plainText, anyTerm), score: score}
	if section.Level > 1 {
		result.Title, result.URL = page.Title+" › "+section.Title, address(page.Name, section.Anchor)
	}
	return result
}

// excerpt returns the text around the first match, or the beginning of a text that has no match.
func excerpt(text string, anyTerm *regexp.Regexp) (fragments []Fragment) {
	first := 0
	if match := anyTerm.FindStringIndex(text); match != nil {
		first = match[0]
	}
	before, after := []rune(text[:first]), []rune(text[first:])
	if len(before) > excerptBefore {
		before = append([]rune("…"), before[len(before)-excerptBefore:]...)
	}
	if len(after) > excerptAfter {
		after = append(after[:excerptAfter], '…')
	}
	shown, end := string(before)+string(after), 0
	for _, match := range anyTerm.FindAllStringIndex(shown, -1) {
		fragments = append(fragments, Fragment{Text: shown[end:match[0]]}, Fragment{Text: shown[match[0]:match[1]], Matched: true})
		end = match[1]
	}
	return append(fragments, Fragment{Text: shown[end:]})
}
