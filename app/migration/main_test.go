package migration_test

import (
	"testing"

	"github.com/maxsync/maxsync/internal/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }
