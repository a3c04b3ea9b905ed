package spec

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/maxsync/maxsync/fault"
)

// Limits of the catalog's tree.
const (
	MaxCategoryDepth = 32
	MaxCategoryName  = 100
)

// CategoryPath identifies a catalog category by the names from the root down to it, such as {"Sales", "Orders"}. The root's path is
// empty.
type CategoryPath []string

var pathEscapes = strings.NewReplacer(`\`, `\\`, "/", `\/`)

// String joins the category names with slashes. A slash inside a name is escaped as \/ and a backslash as \\.
func (p CategoryPath) String() string {
	escaped := make([]string, len(p))
	for i, name := range p {
		escaped[i] = pathEscapes.Replace(name)
	}
	return strings.Join(escaped, "/")
}

// ParseCategoryPath parses a path such as "Sales/Orders". It ignores spaces around a name, and extra slashes.
func ParseCategoryPath(text string) (path CategoryPath, err error) {
	var name []byte
	for i := 0; i <= len(text); i++ {
		switch {
		case i+1 < len(text) && text[i] == '\\' && (text[i+1] == '\\' || text[i+1] == '/'):
			i++
			name = append(name, text[i])
		case i < len(text) && text[i] != '/':
			name = append(name, text[i])
		default:
			if trimmed := strings.TrimSpace(string(name)); trimmed != "" {
				path = append(path, trimmed)
			}
			name = nil
		}
	}
	return path, path.Validate()
}

// Validate checks the depth of the path, and the length and characters of each category name.
func (p CategoryPath) Validate() error {
	if len(p) > MaxCategoryDepth {
		return ErrCategoryDepth()
	}
	for _, name := range p {
		isOneLine := utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
		if name == "" || utf8.RuneCountInString(name) > MaxCategoryName || !isOneLine {
			return fault.New(fault.Invalid, "A category's name is one line of 1 to %d characters.", MaxCategoryName)
		}
	}
	return nil
}

// ErrCategoryDepth returns the error for a category that would be nested more than MaxCategoryDepth levels deep.
func ErrCategoryDepth() error {
	return fault.New(fault.Invalid, "Categories can nest at most %d levels deep.", MaxCategoryDepth)
}
