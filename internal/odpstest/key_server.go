package odpstest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/spec"
)

// KeyServer is a fake credentials service, for ALIBABA_CLOUD_CREDENTIALS_URI. Its temporary keys work on any sandbox with the
// default secret.
type KeyServer struct {
	*httptest.Server
	// Issued counts the sets of keys that it has given out.
	Issued atomic.Int64
	// Broken makes the server reply with an error whose body contains keys, so that a test can check that they do not leak.
	Broken atomic.Bool
}

// StartKeyServer starts a KeyServer on loopback, whose keys expire after lifetime. The caller closes it.
func StartKeyServer(lifetime time.Duration) *KeyServer {
	s := &KeyServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		expires := time.Now().Add(lifetime)
		keys := sandbox.TemporaryKeys(defaultSecret, expires)
		reply := map[string]string{
			"Code": "Success", "AccessKeyId": keys.ID, "AccessKeySecret": keys.Secret, "SecurityToken": keys.Token,
			"Expiration": expires.UTC().Format(time.RFC3339),
		}
		if s.Broken.Load() {
			reply["Code"] = "Throttling.User"
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			s.Issued.Add(1)
		}
		_ = json.NewEncoder(w).Encode(reply)
	}))
	return s
}

// Environment returns the variables that make this server the only provider in Alibaba Cloud's credential chain. No test may reach
// the real metadata service or STS, or read the developer's own keys.
func (s *KeyServer) Environment() map[string]string {
	return map[string]string{
		"ALIBABA_CLOUD_CREDENTIALS_URI":       s.URL + "/?token=uri-secret-marker",
		"ALIBABA_CLOUD_ECS_METADATA_DISABLED": "true",
		"ALIBABA_CLOUD_CLI_PROFILE_DISABLED":  "true",
		"ALIBABA_CLOUD_CREDENTIALS_FILE":      os.DevNull,
		"ALIBABA_CLOUD_ACCESS_KEY_ID":         "",
		"ALIBABA_CLOUD_OIDC_TOKEN_FILE":       "",
	}
}

// WithMachineKeys turns a connection to a sandbox into one that takes its keys from the environment.
func WithMachineKeys(connection spec.Connection) spec.Connection {
	connection.AccessKeyID, connection.AccessKeySecret, connection.STSToken = "", "", ""
	connection.KeySource, connection.AllowedHosts = spec.EnvironmentKeys, []string{"127.0.0.1"}
	return connection
}
