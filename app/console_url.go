package app

import (
	"context"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
)

const consoleSetting = "console_url"

// SetConsoleURL stores the console's public address in the database, so that a worker process can link to the console in an
// alert.
func (a *App) SetConsoleURL(ctx context.Context, console string) error {
	return a.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		if known, err := models.ReadSetting(tx, consoleSetting); known == console || err != nil {
			return err
		}
		return models.WriteSetting(tx, consoleSetting, console)
	})
}

// ConsoleURL returns the console's public address, as stored by the server that started last.
func (a *App) ConsoleURL(ctx context.Context) (string, error) {
	return models.ReadSetting(a.DB.Read(ctx), consoleSetting)
}
