package app

import (
	"context"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
)

const consoleSetting = "console_url"

// SetConsoleURL records the console's address, so that an alert links to it whichever process sends it.
func (a *App) SetConsoleURL(ctx context.Context, console string) error {
	return a.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		if known, err := models.ReadSetting(tx, consoleSetting); known == console || err != nil {
			return err
		}
		return models.WriteSetting(tx, consoleSetting, console)
	})
}

// ConsoleURL returns the address with which a server last started.
func (a *App) ConsoleURL(ctx context.Context) (string, error) {
	return models.ReadSetting(a.DB.Read(ctx), consoleSetting)
}
