package alerts

import "context"

const MaxAlertDelay = maxAlertDelay

func (s Service) WatchDeadlines(ctx context.Context) error { return s.watchDeadlines(ctx) }

func (s Service) WatchLag(ctx context.Context) error { return s.watchLag(ctx) }
