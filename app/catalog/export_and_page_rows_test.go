package catalog

import (
	"context"

	"github.com/maxsync/maxsync/models"
)

const RefreshTask = refreshTask

func (s Tables) RunRefresh(ctx context.Context, connection models.Connection) error {
	return s.runRefresh(ctx, connection)
}
