package models

import (
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
)

// DayUsage is the total time and MaxCompute usage of all attempts for a business date. It includes failed attempts and deleted
// jobs, because those cost money too.
type DayUsage struct {
	BusinessDate string `gorm:"primaryKey"`
	engine.Usage
}

// AddUsage adds one attempt's usage to its business date's total.
func AddUsage(tx *gorm.DB, date string, usage engine.Usage) error {
	if usage == (engine.Usage{}) {
		return nil
	}
	return tx.Exec(`INSERT INTO day_usages (business_date, reading, uploading, waiting, instances, bytes_scanned) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (business_date) DO UPDATE SET reading = day_usages.reading + excluded.reading,
		uploading = day_usages.uploading + excluded.uploading, waiting = day_usages.waiting + excluded.waiting,
		instances = day_usages.instances + excluded.instances, bytes_scanned = day_usages.bytes_scanned + excluded.bytes_scanned`,
		date, int64(usage.Reading), int64(usage.Uploading), int64(usage.Waiting), usage.Instances, usage.BytesScanned).Error
}

// UsageOn returns a business date's total usage, which is zero if nothing ran.
func UsageOn(tx *gorm.DB, date string) (engine.Usage, error) {
	var day DayUsage
	err := tx.Where("business_date = ?", date).Limit(1).Find(&day).Error
	return day.Usage, err
}
