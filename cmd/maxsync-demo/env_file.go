package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/maxsync/maxsync/engine/spec"
)

// envFile holds the environment variables with which a client reaches the demo. The file appears once the console answers requests.
const envFile = "demo.env"

const envLayout = `MAXSYNC_URL=%s
MAXSYNC_TOKEN=%s
ODPS_ENDPOINT=%s
ODPS_PROJECT=%s
ALIBABA_CLOUD_ACCESS_KEY_ID=%s
ALIBABA_CLOUD_ACCESS_KEY_SECRET=%s
`

func envPath(dir string) string { return filepath.Join(dir, envFile) }

// writeEnv writes demo.env atomically. The file holds secrets, so only its owner can read it.
func writeEnv(dir, url, token string, sandbox spec.Connection) error {
	content := fmt.Sprintf(envLayout, url, token, sandbox.Endpoint, sandbox.Project, sandbox.AccessKeyID, sandbox.AccessKeySecret)
	return atomic.WriteFile(envPath(dir), strings.NewReader(content))
}

func readEnv(dir string) (map[string]string, error) {
	content, err := os.ReadFile(envPath(dir))
	env := map[string]string{}
	for line := range strings.FieldsSeq(string(content)) {
		key, value, _ := strings.Cut(line, "=")
		env[key] = value
	}
	return env, err
}

// takeEnv returns the API token in the demo.env of the last start. It deletes the file, because scripts take the file to mean
// that the console is ready.
func takeEnv(dir string) (token string, err error) {
	env, err := readEnv(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return env["MAXSYNC_TOKEN"], errors.Join(err, os.Remove(envPath(dir)))
}
