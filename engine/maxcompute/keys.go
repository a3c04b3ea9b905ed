package maxcompute

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aliyun/aliyun-odps-go-sdk/odps/account"
	"github.com/aliyun/credentials-go/credentials/providers"
	"golang.org/x/sync/singleflight"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

const (
	// askChainEvery spares a provider that is failing, or whose keys are near their end, a question for each request.
	askChainEvery = time.Second
	// keysOutlast is how long keys are still used while their provider fails. The chain renews 3 minutes before they expire.
	keysOutlast = 3 * time.Minute
)

// keys sign one request.
type keys struct {
	id, secret, token string
	// provider is the link of the chain that gave them, such as ecs_ram_role.
	provider string
}

func (k keys) signer(region string) account.Account {
	if k.token != "" {
		return account.NewStsAccount(k.id, k.secret, k.token, region)
	}
	return account.NewAliyunAccount(k.id, k.secret, region)
}

// keysFor is asked before each request, so that a run of any length has current keys, and so that none goes to a host
// that it must not.
func (c *Client) keysFor(ctx context.Context, endpoint string) (keys, error) {
	if c.connection.KeySource != spec.EnvironmentKeys {
		return keys{id: c.connection.AccessKeyID, secret: c.connection.AccessKeySecret, token: c.connection.STSToken}, nil
	}
	if !c.connection.MaySignFor(endpoint) {
		return keys{}, fault.New(fault.Invalid, "The machine's credentials are not sent to %s, which is not one of Alibaba Cloud's own MaxCompute endpoints.", endpoint).
			WithFix("Whoever starts MaxSync can allow that host.")
	}
	return machine.current(ctx)
}

// machine is shared by all clients, since a thousand runs must not each ask STS.
var machine = new(keyChain)

// keyChain makes the vendor's chain of providers, which has no locks and takes no context, fit for concurrent use.
type keyChain struct {
	asking singleflight.Group
	// expired is set when the service has said so of the last keys.
	expired atomic.Bool

	// Only ask, of which one runs at a time, uses the rest.
	chain           providers.CredentialsProvider
	last            keys
	failure         error
	asked, answered time.Time
}

func (k *keyChain) current(ctx context.Context) (keys, error) {
	select {
	case answer := <-k.asking.DoChan("", func() (any, error) { return k.ask() }):
		return answer.Val.(keys), answer.Err
	case <-ctx.Done():
		return keys{}, ctx.Err()
	}
}

func (k *keyChain) ask() (keys, error) {
	if expired := k.expired.Swap(false); expired || time.Since(k.asked) >= askChainEvery {
		k.renew()
	}
	if k.failure != nil && time.Since(k.answered) > keysOutlast {
		return keys{}, errNoKeys(k.failure)
	}
	return k.last, nil
}

func (k *keyChain) renew() {
	// The chain stays with the last provider that it tried, even if all failed. So it starts over until one has answered.
	// After that it must stay, or the process would turn into another account in mid-run.
	if k.answered.IsZero() {
		k.chain = providers.NewDefaultCredentialsProvider()
	}
	got, err := k.chain.GetCredentials()
	if k.asked, k.failure = time.Now(), err; err == nil {
		k.last = keys{got.AccessKeyId, got.AccessKeySecret, got.SecurityToken, strings.TrimPrefix(got.ProviderName, "default/")}
		k.answered = k.asked
	}
}

// noKeys is the code of a request that was not sent, for want of keys.
const noKeys = "NoCredentials"

// providersReason finds what can safely be shown of the chain's errors. They quote whole replies and addresses, and
// either can hold a secret.
var providersReason = regexp.MustCompile(`"Code":\s*"[A-Za-z.]{1,80}"|httpStatus: \d{3}|connection refused|no such host|Client\.Timeout|i/o timeout`)

func errNoKeys(cause error) error {
	problem := fault.New(fault.Transient, "The machine that runs MaxSync has given no credentials.").WithCode(noKeys).
		WithFix("Whoever runs MaxSync must give each of its machines an ECS role, an RRSA role or a credentials URI.")
	if reasons := providersReason.FindAllString(cause.Error(), 6); len(reasons) > 0 {
		return problem.WithCause(errors.New(strings.Join(reasons, "; ")))
	}
	return problem
}

// explainMachineKeys words the refusal of keys that nobody typed. It is nil for any other refusal.
func (c *Client) explainMachineKeys(r *refusal) *fault.Error {
	switch {
	case c.connection.KeySource != spec.EnvironmentKeys || explainLogin(r) == nil || r.blamesClock():
		return nil
	case r.blamesToken():
		machine.expired.Store(true)
		r.turnedAway = true
		return fault.New(fault.Transient, "The machine's temporary credentials have expired.").
			WithFix("If this goes on, whoever runs MaxSync must check what renews them.")
	}
	return fault.New(fault.Login, "MaxCompute refused the machine's credentials.").
		WithFix("Whoever runs MaxSync must check the machine's role, or the keys in its environment.")
}
