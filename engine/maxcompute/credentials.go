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
	// askChainEvery is the minimum interval between calls to the credentials provider, which may be failing or slow.
	askChainEvery = time.Second
	// keysOutlast is how long cached keys are still used while their provider fails. The provider renews keys 3 minutes before
	// they expire.
	keysOutlast = 3 * time.Minute
)

// keys are the credentials that sign a request.
type keys struct {
	id, secret, token string
	// provider names the credentials provider that supplied the keys, such as ecs_ram_role.
	provider string
}

func (k keys) signer(region string) account.Account {
	if k.token != "" {
		return account.NewStsAccount(k.id, k.secret, k.token, region)
	}
	return account.NewAliyunAccount(k.id, k.secret, region)
}

// keysFor returns the keys for one request. It is called every time, so that a long run gets renewed keys, and so that the
// machine's own credentials are never sent to an unapproved host.
func (a *api) keysFor(ctx context.Context, endpoint string) (keys, error) {
	if a.connection.KeySource != spec.EnvironmentKeys {
		return keys{id: a.connection.AccessKeyID, secret: a.connection.AccessKeySecret, token: a.connection.STSToken}, nil
	}
	if !a.connection.MaySignFor(endpoint) {
		return keys{}, fault.New(fault.Invalid, "The machine's credentials are not sent to %s, which is not one of Alibaba Cloud's own MaxCompute endpoints.", endpoint).
			WithFix("Whoever starts MaxSync can allow that host.")
	}
	return machine.current(ctx)
}

// machine holds the credentials of the machine's own role. All clients share it, so that they do not each call STS.
var machine = new(keyChain)

// keyChain wraps the vendor's chain of credentials providers, which has no locking and takes no context, for concurrent use.
type keyChain struct {
	asking singleflight.Group
	// expired is set when the service has rejected the cached keys as expired.
	expired atomic.Bool

	// The fields below are used only by ask, which never runs concurrently.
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
	// The vendor's chain sticks to the last provider that it tried, even if all failed, so recreate it until one succeeds. After
	// that keep it, or the process could switch to another account during a run.
	if k.answered.IsZero() {
		k.chain = providers.NewDefaultCredentialsProvider()
	}
	got, err := k.chain.GetCredentials()
	k.asked, k.failure = time.Now(), err
	if err == nil {
		k.last = keys{got.AccessKeyId, got.AccessKeySecret, got.SecurityToken, strings.TrimPrefix(got.ProviderName, "default/")}
		k.answered = k.asked
	}
}

// noKeys is the fault code for a request that was not sent because there were no credentials.
const noKeys = "NoCredentials"

// providersReason matches the parts of a provider's error that are safe to show. The full error quotes replies and URLs, which
// can hold secrets.
var providersReason = regexp.MustCompile(`"Code":\s*"[A-Za-z.]{1,80}"|httpStatus: \d{3}|connection refused|no such host|Client\.Timeout|i/o timeout`)

func errNoKeys(cause error) error {
	problem := fault.New(fault.Transient, "The machine that runs MaxSync has given no credentials.").WithCode(noKeys).
		WithFix("Whoever runs MaxSync must give each of its machines an ECS role, an RRSA role or a credentials URI.")
	if reasons := providersReason.FindAllString(cause.Error(), 6); len(reasons) > 0 {
		return problem.WithCause(errors.New(strings.Join(reasons, "; ")))
	}
	return problem
}

// explainMachineKeys explains an error about the machine's own credentials. It returns nil for any other error.
func (a advisor) explainMachineKeys(r *refusal) *fault.Error {
	switch {
	case !a.machineKeys || explainLogin(r) == nil || r.blamesClock():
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
