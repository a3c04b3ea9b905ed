package soak

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/internal/faultproxy"
)

const (
	kill = "kill -9"
	// spell is how long a fault lasts that has to end by itself.
	spell = 1500 * time.Millisecond
)

// hiccup is what a share of the requests of a kind meet.
type hiccup struct {
	name  string
	kind  faultproxy.Kind
	share float64
	fault faultproxy.Fault
}

var hiccups = []hiccup{
	{"lost commit reply", faultproxy.Commit, 0.15, faultproxy.DropReply()},
	{"lost submit reply", faultproxy.Submit, 0.04, faultproxy.DropReply()},
	{"HTTP 429", faultproxy.Any, 0.01, faultproxy.Throttle()},
	{"HTTP 500", faultproxy.Any, 0.008, faultproxy.ServerError()},
	{"cut request", faultproxy.Block, 0.1, faultproxy.CutRequest(100)},
	{"cut reply", faultproxy.Any, 0.008, faultproxy.CutReply(100)},
	{"stalled request", faultproxy.Any, 0.004, func(e faultproxy.Exchange) {
		time.Sleep(spell)
		faultproxy.DropReply()(e)
	}},
}

// mishap befalls more than one request. It begins when the service has carried out a request of one of some kinds, and
// before the server has heard so.
type mishap struct {
	name   string
	during []faultproxy.Kind
	befall func() error
}

func (s *soak) mishaps() []mishap {
	writing := []faultproxy.Kind{faultproxy.Block, faultproxy.Commit, faultproxy.Submit}
	reading := []faultproxy.Kind{faultproxy.Session, faultproxy.Metadata}
	mishaps := []mishap{
		{kill, writing[1:2], s.server.crash},
		{kill, writing, s.server.crash},
		{kill, []faultproxy.Kind{faultproxy.Submit, faultproxy.Poll}, s.server.crash},
		{"cancel", writing, s.cancelRuns},
		{"expired upload", writing[:1], s.expireUploads},
		{"file size limit", writing, s.limitFileSize},
		{"MySQL restart", reading, func() error {
			s.shop.Server.Kill()
			return s.shop.Server.Restart()
		}},
		{"ALTER TABLE", writing, s.shop.alter},
		{"table swap", writing, s.shop.swap},
		{"failover", writing, s.shop.failOver},
		{"cut MySQL connections", reading, func() error {
			s.shop.proxy.CutAll()
			s.shop.proxy.CutAfter(100_000)
			return nil
		}},
		{"stalled MySQL connections", reading, func() error {
			s.shop.proxy.Stall()
			time.Sleep(spell)
			s.shop.proxy.Resume()
			return nil
		}},
	}
	if s.server.ownDisk {
		mishaps = append(mishaps, mishap{"full disk", writing, s.fillDisk})
	}
	return mishaps
}

func (s *soak) cancelRuns() error {
	var running app.Page[api.Run]
	answer, err := s.server.call(http.MethodGet, api.Prefix+"/runs?status=running", nil)
	if err = cmp.Or(err, json.Unmarshal(answer, &running)); err != nil {
		return err
	}
	for _, run := range running.Items {
		if err := s.server.post(fmt.Sprintf("/runs/%d/cancel", run.ID), struct{}{}); err != nil {
			return err
		}
	}
	return nil
}

// expireUploads puts the project's clock back afterwards, since instances are looked for by their time.
func (s *soak) expireUploads() error {
	s.ahead.Store(int64(25 * time.Hour))
	time.AfterFunc(spell, func() { s.ahead.Store(0) })
	return nil
}

func (s *soak) limitFileSize() error {
	limit := func(size string) error {
		return exec.Command("prlimit", "--pid", strconv.Itoa(s.server.process.Process.Pid), "--fsize="+size+":").Run()
	}
	err := limit("0")
	time.Sleep(spell)
	return errors.Join(err, limit("unlimited"))
}

func (s *soak) fillDisk() error {
	ballast, err := os.Create(filepath.Join(s.server.dir, "ballast"))
	if err != nil {
		return err
	}
	for chunk := make([]byte, 1<<20); err == nil; {
		_, err = ballast.Write(chunk)
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = nil
	}
	time.Sleep(spell)
	return errors.Join(err, ballast.Close(), os.Remove(ballast.Name()))
}

// injector deals the mishaps one at a time, as from a shuffled deck, so that each comes soon. The seed fixes their order
// and spacing; which run meets which depends on timing.
type injector struct {
	*soak
	mu           sync.Mutex
	random       *rand.Rand
	all, undealt []mishap
	counts       map[string]int
	ended        bool
}

func newInjector(s *soak) *injector {
	return &injector{soak: s, random: rand.New(rand.NewPCG(*seed, 2)), all: s.mishaps(), counts: map[string]int{}}
}

func (i *injector) begin() {
	for n, h := range hiccups {
		i.proxy.AddRandom(*seed<<8+uint64(n), h.share, h.kind, func(e faultproxy.Exchange) {
			i.count(h.name)
			h.fault(e)
		})
	}
	i.deal()
}

func (i *injector) deal() {
	if i.areEnough() {
		return
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.ended {
		return
	}
	if len(i.undealt) == 0 {
		i.undealt = slices.Clone(i.all)
		i.random.Shuffle(len(i.undealt), func(a, b int) { i.undealt[a], i.undealt[b] = i.undealt[b], i.undealt[a] })
	}
	// A long soak leaves more room, so that mishaps also meet the last steps of runs.
	next, spacing := i.undealt[0], min(2+*wantedFaults/80, 8)
	i.undealt = i.undealt[1:]
	i.proxy.Add(faultproxy.Rule{
		Match: func(r *http.Request) bool { return slices.Contains(next.during, faultproxy.KindOf(r)) },
		Skip:  i.random.IntN(spacing * len(next.during)), Times: 1, Fault: faultproxy.After(func(*http.Request) { i.befall(next) }),
	})
}

func (i *injector) befall(m mishap) {
	i.calm.Lock()
	defer i.calm.Unlock()
	defer i.deal()
	i.mu.Lock()
	wanted := !i.ended && slices.ContainsFunc(i.all, m.is)
	i.mu.Unlock()
	if wanted {
		assert.NoError(i.t, m.befall(), m.name)
		i.count(m.name)
	}
}

func (m mishap) is(other mishap) bool { return m.name == other.name }

// spare stops one kind of mishap. It waits for one that is going on.
func (i *injector) spare(name string) {
	i.calmly(func() { i.all = slices.DeleteFunc(i.all, mishap{name: name}.is) })
}

func (i *injector) end() {
	i.calmly(func() { i.ended = true })
	i.proxy.Clear()
}

func (i *injector) calmly(change func()) {
	i.calm.Lock()
	defer i.calm.Unlock()
	i.mu.Lock()
	defer i.mu.Unlock()
	change()
}

func (i *injector) count(name string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.counts[name]++
}

func (i *injector) dealt() map[string]int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return maps.Clone(i.counts)
}

func (i *injector) total() (total int) {
	for _, count := range i.dealt() {
		total += count
	}
	return total
}

func (i *injector) hasDealt(name string) bool { return i.dealt()[name] > 0 }

func (i *injector) areEnough() bool {
	return i.total() >= *wantedFaults && !slices.ContainsFunc(i.mishaps(), func(m mishap) bool { return !i.hasDealt(m.name) })
}
