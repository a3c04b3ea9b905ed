// Package upgrade tests that the current code opens the installs of earlier releases. testdata holds a database dump from each
// release, made with the command in ./record.
package upgrade

import "time"

// Made-up secrets of every recorded install: its secret key, and the password of the people who have one.
const (
	Key      = "the made-up key of a recorded install"
	Password = "a made-up password"
)

// ShopOpened returns the sample shop's first day, in an install that is recorded at a time.
func ShopOpened(recorded time.Time) time.Time { return recorded.AddDate(0, 0, -3) }
