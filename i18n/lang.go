package i18n

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Lang is a language that MaxSync speaks, as a BCP 47 tag.
type Lang string

// The languages in which MaxSync can show its messages.
const (
	English Lang = "en"
	Chinese Lang = "zh-CN"
)

var (
	matcher = language.NewMatcher([]language.Tag{language.English, language.SimplifiedChinese, language.TraditionalChinese})
	printer = message.NewPrinter(language.English)
)

// Match picks a language from tags or Accept-Language headers, the most wanted first.
func Match(preferences ...string) Lang {
	if _, index := language.MatchStrings(matcher, preferences...); index > 0 {
		return Chinese
	}
	return English
}

// OfEnvironment returns the language for a command's output, from MAXSYNC_LANG or else the locale's variables.
func OfEnvironment() Lang {
	locale := cmp.Or(os.Getenv("MAXSYNC_LANG"), os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	tag, _, _ := strings.Cut(locale, ".")
	return Match(strings.ReplaceAll(tag, "_", "-"))
}

type langKey struct{}

// WithLang records the reader's language.
func WithLang(ctx context.Context, lang Lang) context.Context {
	return context.WithValue(ctx, langKey{}, lang)
}

// LangOf returns the reader's language, or English.
func LangOf(ctx context.Context) Lang {
	if lang, ok := ctx.Value(langKey{}).(Lang); ok {
		return lang
	}
	return English
}

func (l Lang) translate(format Format) string {
	if l == Chinese {
		if translated, ok := chinese()[format]; ok {
			return translated
		}
	}
	return string(format)
}

//go:embed zh/*.yaml
var chineseFiles embed.FS

var chinese = sync.OnceValue(func() map[Format]string {
	all := map[Format]string{}
	for _, catalog := range chineseCatalogs() {
		maps.Copy(all, catalog)
	}
	return all
})

func chineseCatalogs() map[string]map[Format]string {
	names, _ := fs.Glob(chineseFiles, "zh/*.yaml")
	catalogs := map[string]map[Format]string{}
	for _, name := range names {
		data, _ := chineseFiles.ReadFile(name)
		catalogs[name] = parseCatalog(name, data)
	}
	return catalogs
}

// parseCatalog parses a file of translations. It panics if the file is malformed, which a test rules out, since the files are
// embedded.
func parseCatalog(name string, data []byte) (catalog map[Format]string) {
	if err := yaml.Unmarshal(data, &catalog); err != nil {
		panic(fmt.Errorf("%s: %w", name, err))
	}
	return catalog
}
