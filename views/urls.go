package views

import (
	"context"
	"fmt"
	"net/url"
	"path"
)

// The pages that make something are under /new, so that a job or connection may have any name, "new" included.

// JobURL returns the address of a job's page, or of one below it.
func JobURL(name string, below ...string) string { return under("/jobs", url.PathEscape(name), below) }

// ConnectionURL returns the address of a connection's page, or of one below it.
func ConnectionURL(name string, below ...string) string {
	return under("/connections", url.PathEscape(name), below)
}

// RunURL returns the address of a run's page, or of one below it.
func RunURL(id int64, below ...string) string { return under("/runs", fmt.Sprint(id), below) }

func under(root, name string, below []string) string {
	return path.Join(append([]string{root, name}, below...)...)
}

// WithQuery returns an address with parameters, given as name and value in turn. An empty value removes its parameter.
func WithQuery(address string, pairs ...string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	query := parsed.Query()
	for i := 0; i+1 < len(pairs); i += 2 {
		query.Del(pairs[i])
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	parsed.RawQuery = query.Encode()
	return parsed.String()
}

// Here returns the current page's address with some parameters changed, as WithQuery does.
func Here(ctx context.Context, pairs ...string) string {
	return WithQuery(FrameOf(ctx).URL.RequestURI(), pairs...)
}
