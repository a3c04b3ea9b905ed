package faultproxy

import (
	"io"
	"net"
	"sync"
)

// TCP relays connections to a server, such as MySQL, and breaks them on demand.
type TCP struct {
	listener net.Listener
	running  sync.WaitGroup

	mu      sync.Mutex
	changed *sync.Cond
	target  string
	links   map[*link]bool
	// left is how many more bytes may reach clients before the next cut; negative for no cut.
	left    int64
	cuts    int
	stalled bool
	closed  bool
}

type link struct{ client, server net.Conn }

// NewTCP listens on a free loopback port. Like httptest.NewServer, it panics if there is none.
func NewTCP(target string) *TCP {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		panic(err)
	}
	p := &TCP{listener: listener, target: target, links: map[*link]bool{}, left: -1}
	p.changed = sync.NewCond(&p.mu)
	p.running.Go(p.accept)
	return p
}

// Addr returns the host and port to connect to.
func (p *TCP) Addr() string { return p.listener.Addr().String() }

// CutAfter schedules one disconnect. Once the server has sent this many more bytes over all connections, the connection in use is
// cut.
func (p *TCP) CutAfter(bytes int64) { p.change(func() { p.left = bytes }) }

// Cuts counts the connections that CutAfter has cut.
func (p *TCP) Cuts() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cuts
}

// Stall holds back what the server sends, until Resume.
func (p *TCP) Stall() { p.change(func() { p.stalled = true }) }

// Resume ends a Stall.
func (p *TCP) Resume() { p.change(func() { p.stalled = false }) }

// CutAll cuts every open connection. New ones still work.
func (p *TCP) CutAll() {
	p.change(func() {
		for l := range p.links {
			p.cut(l)
		}
	})
}

// Redirect cuts every connection, and sends new ones to another target, as a failover does.
func (p *TCP) Redirect(target string) {
	p.change(func() { p.target = target })
	p.CutAll()
}

// Close stops listening and cuts every connection.
func (p *TCP) Close() {
	_ = p.listener.Close()
	p.change(func() { p.closed = true })
	p.CutAll()
	p.running.Wait()
}

func (p *TCP) change(apply func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	apply()
	p.changed.Broadcast()
}

func (p *TCP) cut(l *link) {
	_, _ = l.client.Close(), l.server.Close()
	delete(p.links, l)
}

func (p *TCP) accept() {
	for {
		client, err := p.listener.Accept()
		if err != nil {
			return
		}
		p.running.Go(func() { p.relay(client) })
	}
}

func (p *TCP) relay(client net.Conn) {
	var target string
	p.change(func() { target = p.target })
	server, err := new(net.Dialer).Dial("tcp", target)
	if err != nil {
		_ = client.Close()
		return
	}
	l := &link{client, server}
	end := func() { p.change(func() { p.cut(l) }) }
	defer end()
	p.change(func() {
		if p.links[l] = true; p.closed {
			p.cut(l)
		}
	})
	p.running.Go(func() {
		defer end()
		_, _ = io.Copy(server, client)
	})
	buffer := make([]byte, 32<<10)
	for {
		n, readErr := server.Read(buffer)
		allowed := p.allow(l, n)
		if _, err := client.Write(buffer[:allowed]); err != nil || readErr != nil || allowed < n {
			return
		}
	}
}

// allow blocks during a Stall, and then returns how many of the server's next n bytes may reach the client before a scheduled cut.
func (p *TCP) allow(l *link, n int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.stalled && p.links[l] {
		p.changed.Wait()
	}
	switch {
	case p.left >= int64(n):
		p.left -= int64(n)
	case p.left >= 0:
		n, p.left = int(p.left), -1
		p.cuts++
	}
	return n
}
