package alert

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/maxsync/maxsync/fault"
)

const (
	// wecomLimit is WeCom's own, on the text.
	wecomLimit = 2048
	// textLimit stays within DingTalk's and Feishu's 20,000 bytes for a whole request, even if JSON escapes every byte.
	textLimit      = 8000
	maxAnswerBytes = 64 << 10
)

// client follows no redirect, so that a token or signature goes only where an admin said.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

type object = map[string]any

func (s Sender) post(ctx context.Context, kind Kind, to Address, message Message) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(s.payload(kind, to.Secret, message)); err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, &body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	if to.Secret != "" {
		s.sign(request, kind, to.Secret, body.String())
	}
	response, err := client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err // without the address
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	return verdict(kind, response)
}

func mac(key, text string) []byte {
	hash := hmac.New(sha256.New, []byte(key))
	hash.Write([]byte(text))
	return hash.Sum(nil)
}

func (s Sender) payload(kind Kind, secret string, message Message) object {
	switch kind {
	case DingTalk:
		// DingTalk wants each mention both in the list and in the text.
		payload := object{"msgtype": "text", "text": object{"content": message.textWithMentions("@%s")}}
		if at := message.addMentions(object{}, "atMobiles", "atUserIds"); len(at) > 0 {
			payload["at"] = at
		}
		return payload
	case WeCom:
		text := object{"content": message.text(wecomLimit)}
		return object{"msgtype": "text", "text": message.addMentions(text, "mentioned_mobile_list", "mentioned_list")}
	case Feishu:
		payload := object{"msg_type": "text", "content": object{"text": message.textWithMentions(`<at user_id="%s"></at>`)}}
		if secret != "" {
			// Unlike DingTalk, Feishu makes the time and the secret the key, and signs nothing.
			seconds := strconv.FormatInt(s.Now().Unix(), 10)
			payload["timestamp"], payload["sign"] = seconds, base64.StdEncoding.EncodeToString(mac(seconds+"\n"+secret, ""))
		}
		return payload
	}
	type translated struct {
		Event
		Cause string `json:"cause,omitempty"`
	}
	events := make([]translated, len(message.Events))
	for i, event := range message.Events {
		events[i] = translated{event, event.Cause.In(message.Lang)}
	}
	return object{"subject": message.subject(), "text": message.text(textLimit), "events": events}
}

// sign is for the kinds whose signature travels outside the body.
func (s Sender) sign(request *http.Request, kind Kind, secret, body string) {
	switch kind {
	case DingTalk:
		millis, query := strconv.FormatInt(s.Now().UnixMilli(), 10), request.URL.Query()
		query.Set("timestamp", millis)
		query.Set("sign", base64.StdEncoding.EncodeToString(mac(secret, millis+"\n"+secret)))
		request.URL.RawQuery = query.Encode()
	case Webhook:
		seconds := strconv.FormatInt(s.Now().Unix(), 10)
		request.Header.Set("X-MaxSync-Timestamp", seconds)
		request.Header.Set("X-MaxSync-Signature", fmt.Sprintf("sha256=%x", mac(secret, seconds+"."+body)))
	}
}

// verdict reads an answer. The robots refuse with status 200 and a code in the body.
func verdict(kind Kind, response *http.Response) error {
	var answer struct {
		ErrCode, Code *int
		ErrMsg, Msg   string
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer)
	code := answer.ErrCode
	if kind == Feishu {
		code = answer.Code
	}
	refused := refusal{kind: fault.Login}
	switch {
	case kind != Webhook && code != nil && *code != 0:
		refused.words = fmt.Sprintf("%d %s", *code, cmp.Or(answer.ErrMsg, answer.Msg))
	case response.StatusCode/100 != 2 || kind != Webhook && code == nil:
		refused.words = fmt.Sprintf("HTTP %d, %s", response.StatusCode, response.Header.Get("Content-Type"))
	default:
		return nil
	}
	switch {
	case response.StatusCode == http.StatusTooManyRequests || code != nil && slices.Contains(throttleCodes[kind], *code):
		refused.kind = fault.TooMany
	case response.StatusCode >= http.StatusInternalServerError:
		refused.kind = fault.Transient
	}
	return refused
}

// throttleCodes are those with which each robot refuses a sender that is over its limit for the minute.
var throttleCodes = map[Kind][]int{DingTalk: {130101, 410100}, WeCom: {45009}, Feishu: {11232}}
