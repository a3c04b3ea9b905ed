package maxcompute

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

// Outcome says whether an upload was committed.
type Outcome string

// The kinds of Outcome.
const (
	Committed    Outcome = "committed"
	NotCommitted Outcome = "not_committed" // still open, so it can be committed
	Unknown      Outcome = "unknown"       // expired or gone: only the table's rows can tell
)

// CommitUnknown is the code of the fault that a commit returns when its outcome is Unknown.
const CommitUnknown = "CommitUnknown"

// ErrCommitUnknown returns the fault for a commit whose outcome is Unknown.
func ErrCommitUnknown() *fault.Error {
	return fault.New(fault.Transient, "The upload has expired or is gone, and MaxCompute cannot say whether it was committed.").WithCode(CommitUnknown)
}

func (s uploadReply) is(statuses ...string) bool {
	return slices.Contains(statuses, strings.ToLower(s.Status))
}

func (t Tunnel) uploadSession(ctx context.Context, destination Destination, uploadID string) (session uploadReply, err error) {
	r := t.request(http.MethodGet, destination.Table, destination.Partition, "uploadid", uploadID)
	var over error
	err = t.api.retry(ctx, func() error {
		err := t.api.callOnce(ctx, r, json.Unmarshal, &session)
		if sessionIsOver(err) {
			over, err = err, nil
		} else if err == nil && session.Status == "" {
			err = oddReply(errors.New("the session has no status"))
		}
		return err
	})
	return session, cmp.Or(err, over)
}

// UploadOutcome asks whether an upload was committed. If a commit is in progress, it waits for the result.
func (t Tunnel) UploadOutcome(ctx context.Context, destination Destination, uploadID string) (Outcome, error) {
	var session uploadReply
	err := retry.Poll(ctx, usualPause, func() (done bool, err error) {
		session, err = t.uploadSession(ctx, destination, uploadID)
		return !session.is("closing", "committing"), err
	})
	switch {
	case sessionIsOver(err) || fault.Is(err, fault.NotFound):
		return Unknown, nil
	case err != nil:
		return Unknown, err
	case session.is("closed"):
		return Committed, nil
	case session.is("normal"):
		return NotCommitted, nil
	}
	return Unknown, nil
}

// CommitUpload commits an upload that has passed Finish, even if another process made it. It is safe to call for an upload that
// is already committed. After an error it checks the session's status, and retries only if the session is still open.
func (t Tunnel) CommitUpload(ctx context.Context, destination Destination, uploadID string) error {
	r := t.request(http.MethodPost, destination.Table, destination.Partition, "uploadid", uploadID)
	pauses := backoff{api: t.api}
	for {
		var session uploadReply
		refused := t.api.callOnce(ctx, r, json.Unmarshal, &session)
		if refused == nil && session.is("closed") {
			return nil
		} else if refused == nil {
			refused = oddReply(errors.New("after the commit, the upload's status is " + session.Status))
		}
		switch outcome, err := t.UploadOutcome(ctx, destination, uploadID); {
		case err != nil || outcome == Committed:
			return err
		case outcome == Unknown:
			return ErrCommitUnknown().WithCause(refused)
		case sessionIsOver(refused) && !refusalOf(refused).is("StatusConflict"):
			return refused
		}
		if err := pauses.pause(ctx, refused); err != nil {
			return err
		}
	}
}
