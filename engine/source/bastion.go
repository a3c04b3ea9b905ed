package source

import (
	"context"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/maxsync/maxsync/engine/spec"
)

const (
	// keepAliveEvery is the interval between SSH keep-alive messages. They stop a firewall from dropping the login during a slow
	// query.
	keepAliveEvery = 15 * time.Second
	// keepAliveTimeout is how long to wait for a keep-alive reply. After that the login is closed, so that reads reconnect and
	// resume.
	keepAliveTimeout = time.Minute
)

// bastions holds the process's SSH logins. Sockets share a login, because sshd refuses more than ten logins that start at the same time.
var bastions = bastionPool{logins: map[spec.SSH]*bastion{}}

// bastionPool shares SSH logins. Its map key includes the credentials, so a connection never uses a login made with another's.
type bastionPool struct {
	mu     sync.Mutex
	logins map[spec.SSH]*bastion
}

// bastion is one SSH login. It stays open while any socket uses it.
type bastion struct {
	settings spec.SSH
	users    int
	// end closes the login, or cancels it if it is still connecting.
	end context.CancelFunc
	// ready is closed once client or err is set.
	ready  chan struct{}
	client *ssh.Client
	err    error
}

func (p *bastionPool) acquire(ctx context.Context, settings spec.SSH) (*bastion, error) {
	p.mu.Lock()
	b := p.logins[settings]
	if b == nil {
		b = &bastion{settings: settings, ready: make(chan struct{})}
		var life context.Context
		life, b.end = context.WithCancel(context.Background())
		p.logins[settings] = b
		go p.serve(life, b)
	}
	b.users++
	p.mu.Unlock()

	var err error
	select {
	case <-b.ready:
		err = b.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		p.release(b)
		return nil, err
	}
	return b, nil
}

func (p *bastionPool) release(b *bastion) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b.users--
	if b.users == 0 {
		p.retire(b)
	}
}

// retire closes a login and removes it from the pool, so that the next socket logs in again. The caller must hold p.mu.
func (p *bastionPool) retire(b *bastion) {
	b.end()
	if p.logins[b.settings] == b {
		delete(p.logins, b.settings)
	}
}

func (p *bastionPool) serve(life context.Context, b *bastion) {
	b.client, _, b.err = logIn(life, b.settings)
	close(b.ready)
	if b.err == nil {
		go keepAlive(life, b.client)
		_ = b.client.Wait()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.retire(b)
}

// keepAlive closes the client when life ends, or when the bastion stops answering.
func keepAlive(life context.Context, client *ssh.Client) {
	hangUp := func() { _ = client.Close() }
	context.AfterFunc(life, hangUp)
	for {
		select {
		case <-life.Done():
			return
		case <-time.After(keepAliveEvery):
		}
		silence := time.AfterFunc(keepAliveTimeout, hangUp)
		_, _, _ = client.SendRequest("keepalive@openssh.com", true, nil)
		silence.Stop()
	}
}
