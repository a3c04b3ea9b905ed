package sandbox

import (
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
)

// controls holds the denied privileges and the delays that a test has injected.
type controls struct {
	denials []*denial
	delayed int
	delay   time.Duration
	// submitted counts the instances that Profile.FailEvery applies to.
	submitted int
}

type denial struct{ privilege, table string }

// Deny takes a privilege away until restore is called. The privileges on a table are Describe, Select, Download, Update, Alter, Drop and
// CreateTable. The privileges on the project are List and CreateInstance. The table "" means every table and the project. Write a table
// outside the default schema as schema.table.
func (s *Server) Deny(privilege, table string) (restore func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	added := &denial{privilege, strings.ToLower(table)}
	s.controls.denials = append(s.controls.denials, added)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.controls.denials = slices.DeleteFunc(s.controls.denials, func(d *denial) bool { return d == added })
	}
}

func (s *Server) allow(privilege string, table catalog.Name) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range s.controls.denials {
		if strings.EqualFold(d.privilege, privilege) && (d.table == "" || d.table == table.String()) {
			return s.lacks(privilege, strings.TrimSuffix("/tables/"+table.String(), "/tables/"))
		}
	}
	return nil
}

// DelayInstances makes each of the next count SQL instances wait for delay before it starts work. An instance can be cancelled while it
// waits.
func (s *Server) DelayInstances(count int, delay time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.controls.delayed, s.controls.delay = count, delay
}

func (c *controls) takeDelay() time.Duration {
	if c.delayed <= 0 {
		return 0
	}
	c.delayed--
	return c.delay
}
