package spec

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // zones must not depend on what the machine has installed

	"github.com/maxsync/maxsync/fault"
)

var zones sync.Map

// LoadZone accepts a region's name, UTC or an offset. It refuses abbreviations: CST is both China and Chicago.
func LoadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	if at, err := time.Parse("-07:00", name); err == nil {
		_, offset := at.Zone()
		return time.FixedZone(name, offset), nil
	}
	if name == "UTC" || strings.Contains(name, "/") {
		if zone, err := time.LoadLocation(name); err == nil {
			zones.Store(name, zone)
			return zone, nil
		}
	}
	return nil, fault.New(fault.Invalid, "Name the time zone, such as Asia/Shanghai, UTC or +08:00. Abbreviations such as CST are ambiguous.")
}
