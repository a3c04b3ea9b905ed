package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

const (
	// firstOrders is enough to be read in several ranges.
	firstOrders = 20_000
	// stamp signs an order, so that a row made of two versions would show.
	stamp = "note = MD5(CONCAT_WS('|', id, version, made))"
)

var zone = time.FixedZone("+08:00", 8*3600)

// shop is the source. Orders change in every way. Events and clicks are only added, and purged after three days;
// clicks have no key, and repeat.
type shop struct {
	*mysqltest.Database
	t     *testing.T
	proxy *faultproxy.TCP

	mu     sync.Mutex
	random *rand.Rand
	// today is the start of the day that new events belong to.
	today time.Time
	swaps int
}

func newShop(t *testing.T) *shop {
	// With this flag a killed server keeps its commits.
	flags := append([]string{"--innodb-flush-log-at-trx-commit=2"}, mysqltest.BinlogFlags...)
	server, err := mysqltest.Start(mysqltest.Options{Flags: flags})
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	s := &shop{
		t: t, proxy: faultproxy.NewTCP(server.Addr()), random: rand.New(rand.NewPCG(*seed, 1)),
		today: time.Date(2024, 3, 1, 0, 0, 0, 0, zone),
	}
	t.Cleanup(s.proxy.Close)
	s.Database, err = server.Database("shop")
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.DB.Close() })
	s.Exec(t, `CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, version INT, made INT, note CHAR(32), changed INT,
		KEY (made), KEY (changed));
		CREATE TABLE events (id INT AUTO_INCREMENT PRIMARY KEY, day INT, made INT);
		CREATE TABLE clicks (page INT, made INT);
		INSERT INTO orders SELECT n, 0, 1700000000 + n * 100, '', 1700000000 + n * 100 FROM `+mysqltest.Numbers(firstOrders)+`;
		UPDATE orders SET `+stamp+`; ANALYZE TABLE orders`)
	return s
}

func (s *shop) connection() spec.Connection {
	connection := s.Connection(zone.String())
	_, port, _ := net.SplitHostPort(s.proxy.Addr())
	connection.Port, _ = strconv.Atoi(port)
	connection.MaxConnections = 16
	return connection
}

// keepChanging writes until stop. A write that meets a restart is let go: the checks go by what the source holds.
func (s *shop) keepChanging() (stop func()) {
	ctx, cancel := context.WithCancel(s.t.Context())
	var writing sync.WaitGroup
	writing.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			s.mu.Lock()
			_, _ = s.DB.Exec(s.someChange())
			s.mu.Unlock()
		}
	})
	return func() {
		cancel()
		writing.Wait()
	}
}

func (s *shop) someChange() string {
	id, made := 1+s.random.IntN(firstOrders+1000), 1700000000+s.random.IntN(30*86400)
	switch s.random.IntN(6) {
	case 0:
		return fmt.Sprintf("DELETE FROM orders WHERE id = %d", id)
	case 1:
		return fmt.Sprintf("UPDATE orders SET version = version + 1, made = %d, changed = UNIX_TIMESTAMP(), %s WHERE id = %d", made, stamp, id)
	case 2:
		return fmt.Sprintf("UPDATE orders SET version = version + 1, changed = UNIX_TIMESTAMP(), %s WHERE id = %d", stamp, id)
	case 3:
		// With no update time, only the key check can find it.
		return fmt.Sprintf("BEGIN; INSERT INTO orders VALUES (NULL, 0, %d, '', NULL); UPDATE orders SET %s WHERE id = LAST_INSERT_ID(); COMMIT", made, stamp)
	}
	click := fmt.Sprintf("; INSERT INTO clicks VALUES (%d, %d)", s.random.IntN(3), s.today.Unix())
	return s.event(s.today.Unix()+s.random.Int64N(86400)) + click
}

func (s *shop) event(made int64) string {
	return fmt.Sprintf("INSERT INTO events VALUES (NULL, %s, %d)", dateOf(s.today.Unix()), made)
}

func dateOf(unix int64) string { return time.Unix(unix, 0).In(zone).Format("20060102") }

// closeDay ends the day, with an event that was stamped the day before and committed late, and returns its date.
func (s *shop) closeDay() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	start := s.today.Unix()
	s.Exec(s.t, fmt.Sprintf("%s; INSERT INTO clicks VALUES (0, %d); DELETE FROM events WHERE made < %[3]d; DELETE FROM clicks WHERE made < %[3]d",
		s.event(start-1), start+86399, start-3*86400))
	s.today = s.today.AddDate(0, 0, 1)
	return dateOf(start)
}

// rows returns a query's single column.
func (s *shop) rows(query string, args ...any) (rows []string) {
	result, err := s.DB.Query(query, args...)
	require.NoError(s.t, err)
	defer result.Close()
	for result.Next() {
		var row string
		require.NoError(s.t, result.Scan(&row))
		rows = append(rows, row)
	}
	require.NoError(s.t, result.Err())
	return rows
}

// versions holds the version of each order, by its id.
type versions map[int]int

func (s *shop) orders() versions {
	orders := versions{}
	for _, row := range s.rows("SELECT CONCAT_WS('|', id, version) FROM orders") {
		id, version, _ := strings.Cut(row, "|")
		orders[number(id)] = number(version)
	}
	return orders
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// connections counts those that MaxSync holds.
func (s *shop) connections() int {
	return len(s.rows("SELECT id FROM information_schema.processlist WHERE user = ?", s.Name))
}
