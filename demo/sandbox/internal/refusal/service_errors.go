// Package refusal holds the errors that MaxCompute answers with.
package refusal

import (
	"fmt"
	"net/http"
	"strings"
)

// The codes of failed SQL jobs.
const (
	Denied       = "ODPS-0420095"
	Semantic     = "ODPS-0130071"
	NoTable      = "ODPS-0130131"
	TableExists  = "ODPS-0130211"
	Syntax       = "ODPS-0130161"
	DDL          = "ODPS-0110061"
	Partition    = "ODPS-0123031"
	ImplicitCast = "ODPS-0130141"
	Cast         = "ODPS-0123091"
	Overflow     = "ODPS-0121145"
	Argument     = "ODPS-0121095"
	Union        = "ODPS-0130241"
	Cartesian    = "ODPS-0130252"
	Internal     = "ODPS-0010000"
	DataVersion  = "ODPS-0110141"
	ServerFault  = "ODPS-0420153"
)

var titles = map[string]string{
	Denied:       "Access Denied",
	Semantic:     "Semantic analysis exception",
	NoTable:      "Table not found",
	TableExists:  "Table or view already exists",
	Syntax:       "Parse exception",
	DDL:          "Failed to run ddltask",
	Partition:    "Partition exception",
	ImplicitCast: "Illegal implicit type cast",
	Cast:         "Illegal type cast",
	Overflow:     "Data overflow",
	Argument:     "Invalid arguments",
	Union:        "Illegal union operation",
	Cartesian:    "Cartesian product is not allowed",
	Internal:     "System internal error",
	DataVersion:  "Data version exception",
	ServerFault:  "Internal error",
}

// Error is a refusal by the service: the reply to a request, or the result of a failed job.
type Error struct {
	Status  int
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns the error reply to a request, with an HTTP status and the service's error code.
func New(status int, code, format string, args ...any) *Error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Bad refuses a request with status 400.
func Bad(code, format string, args ...any) *Error {
	return New(http.StatusBadRequest, code, format, args...)
}

// Missing refuses a request with status 404.
func Missing(code, format string, args ...any) *Error {
	return New(http.StatusNotFound, code, format, args...)
}

// SQL returns the error of a failed SQL job. The message starts with the code, because clients look for the code there.
func SQL(code, format string, args ...any) *Error {
	return Bad(code, "%s:%s - %s", code, titles[code], fmt.Sprintf(format, args...))
}

// InText finds a SQL job's error inside the text of another error. DuckDB passes on only the text of an error that a function returns.
func InText(text string) (*Error, bool) {
	start := strings.Index(text, "ODPS-0")
	if start < 0 {
		return nil, false
	}
	code, _, _ := strings.Cut(text[start:], ":")
	return Bad(code, "%s", text[start:]), titles[code] != ""
}

// Raise panics with a SQL job's error, to leave a deep recursion in the parser or the translator. Catch recovers the error.
func Raise(code, format string, args ...any) {
	panic(SQL(code, format, args...))
}

// Catch must be deferred. It recovers from a panic that Raise started, and stores the error in err.
func Catch(err *error) {
	switch raised := recover().(type) {
	case nil:
	case *Error:
		*err = raised
	default:
		panic(raised)
	}
}
