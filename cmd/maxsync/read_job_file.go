package main

import (
	"io"
	"os"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// readText reads a file, or stdin for "-". It stops just past the size limit, so that the parser can report a file that is too
// large.
func readText(path string) (string, error) {
	input := os.Stdin
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			return "", fault.New(fault.Invalid, "The file could not be read.").WithCause(err)
		}
		defer opened.Close()
		input = opened
	}
	data, err := io.ReadAll(io.LimitReader(input, spec.MaxFileBytes+1))
	if err != nil {
		return "", fault.New(fault.Invalid, "The file could not be read.").WithCause(err)
	}
	return string(data), nil
}

func readJobFile(path string) (spec.File, error) {
	text, err := readText(path)
	if err != nil {
		return spec.File{}, err
	}
	return parseJobFile(text)
}

// parseJobFile parses a job file, and fills in the secrets that it takes from environment variables.
func parseJobFile(text string) (spec.File, error) {
	file, err := spec.ReadFile(strings.NewReader(text))
	if err != nil {
		return file, err
	}
	return file, file.ReadEnv(os.LookupEnv)
}
