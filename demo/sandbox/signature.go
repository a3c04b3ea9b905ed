package sandbox

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // The protocol prescribes it.
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

const maxClockSkew = 15 * time.Minute

func (s *Server) authenticate(c call) error {
	authorization, signed := strings.CutPrefix(c.Header.Get("Authorization"), "ODPS ")
	credential, signature, _ := strings.Cut(authorization, ":")
	scope := strings.Split(credential, "/")
	keys := Keys{ID: s.config.AccessKeyID, Secret: s.config.AccessKeySecret, Token: s.config.STSToken}
	expires, temporary := expiryOf(scope[0])
	if temporary {
		keys = TemporaryKeys(s.config.AccessKeySecret, expires)
	}
	if !signed || !slices.Contains([]string{keys.ID, OwnerKeyID}, scope[0]) {
		return refusal.New(http.StatusUnauthorized, "Unauthorized", "ODPS-0410051:Invalid credentials - accessKeyId not found")
	}
	want := base64.StdEncoding.EncodeToString(sign(sha1.New, signingKey(keys.Secret, scope[1:]), stringToSign(c)))
	if !hmac.Equal([]byte(signature), []byte(want)) {
		return refusal.New(http.StatusForbidden, "SignatureNotMatch", "ODPS-0410042:Invalid signature value - User signature does not match")
	}
	if !hmac.Equal([]byte(c.Header.Get("authorization-sts-token")), []byte(keys.Token)) {
		return refusal.New(http.StatusUnauthorized, "Unauthorized", "ODPS-0410051:Invalid credentials - the STS token is wrong or absent")
	}
	if sent, err := time.Parse(time.RFC1123, c.Header.Get("Date")); err != nil || time.Since(sent).Abs() > maxClockSkew {
		// The misspelling of "Skewed" is the service's own.
		return refusal.New(http.StatusForbidden, "RequestTimeTooSkewd", "The request's Date is over 15 minutes from the server's time.")
	}
	if temporary && time.Now().After(expires) {
		return refusal.New(http.StatusUnauthorized, "AuthenticationRequestExpired", "The security token has expired.")
	}
	return nil
}

// Keys are the credentials that sign a request: an AccessKey, and for STS also a token.
type Keys struct{ ID, Secret, Token string }

const temporaryPrefix = "STS."

// TemporaryKeys returns keys such as STS would issue. Every sandbox that has the same secret accepts the keys until they expire. Expiry
// is judged by the real time, not by Config.Now.
func TemporaryKeys(secret string, expires time.Time) Keys {
	id := temporaryPrefix + strconv.FormatInt(expires.UnixNano(), 10)
	derive := func(use string) string {
		return use + "-" + hex.EncodeToString(sign(sha256.New, []byte(secret), use+id))
	}
	return Keys{ID: id, Secret: derive("temporary-secret"), Token: derive("temporary-token")}
}

func expiryOf(keyID string) (expires time.Time, temporary bool) {
	digits, temporary := strings.CutPrefix(keyID, temporaryPrefix)
	nanos, err := strconv.ParseInt(digits, 10, 64)
	return time.Unix(0, nanos), temporary && err == nil
}

// signingKey returns the key that signs a request. A V2 signature uses the secret itself. A V4 signature derives the key from the secret,
// the date, the region, the product and a constant.
func signingKey(secret string, scope []string) []byte {
	if len(scope) != 4 {
		return []byte(secret)
	}
	key := []byte("aliyun_v4" + secret)
	for _, part := range []string{scope[0], scope[1], "odps", "aliyun_v4_request"} {
		key = sign(sha256.New, key, part)
	}
	return key
}

func sign(algorithm func() hash.Hash, key []byte, text string) []byte {
	mac := hmac.New(algorithm, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func stringToSign(c call) string {
	lines := []string{c.Method, c.Header.Get("Content-MD5"), c.Header.Get("Content-Type"), c.Header.Get("Date")}
	headers := map[string]string{}
	for name, values := range c.Header {
		if name = strings.ToLower(name); strings.HasPrefix(name, "x-odps-") {
			headers[name] = strings.Join(values, ",")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines = append(lines, name+":"+headers[name])
	}
	resource, separator := strings.TrimPrefix(c.URL.Path, apiPrefix), "?"
	for _, key := range slices.Sorted(maps.Keys(c.query)) {
		resource, separator = resource+separator+key, "&"
		if text := c.query.Get(key); text != "" {
			resource += "=" + text
		}
	}
	return strings.Join(append(lines, resource), "\n")
}
