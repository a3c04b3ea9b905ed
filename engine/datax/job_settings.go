package datax

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// defaultZone is the time zone that DataX uses by default, GMT+8.
const defaultZone = "+08:00"

var (
	javaOffset = regexp.MustCompile(`^(?:GMT|UTC)?([-+ ])(\d\d?)(?::?(\d\d))?$`)
	javaZones  = map[string]string{
		"GMT": "UTC", "Z": "UTC", "PRC": "Asia/Shanghai", "CTT": "Asia/Shanghai",
		"Hongkong": "Asia/Hong_Kong", "Singapore": "Asia/Singapore", "Japan": "Asia/Tokyo",
	}
)

func (c *converter) readSettings(setting *node) {
	c.readSpeed(setting.at("speed"))
	c.readErrorLimit(setting.at("errorLimit"))
	if key := setting.at("timeZone"); !key.isEmpty() {
		c.stateZone(key, c.text(key))
	}
	if dryRun := setting.at("dryRun"); !c.accept(dryRun, nil) {
		c.refuse(dryRun, "A MaxSync job always writes. Take this out, and use %s to look first.", i18n.Setting("maxsync plan"))
	}
	c.ignoreAll(setting, ignoredKeys{"executeMode jvmOption locale keyVersion failoverEnable", "It sets up DataX or DataWorks itself."})
}

func (c *converter) readSpeed(speed *node) {
	key := c.either(speed, "channel", "concurrent")
	if channels, given := c.number(key); given && channels > 0 {
		c.job.Parallelism = min(channels, spec.MaxParallelism)
		c.sets(key, "parallelism", c.job.Parallelism)
	}
	c.ignore(key, "With this value it changes nothing.")
	if rows, given := c.number(speed.at("record")); given && rows > 0 {
		c.job.RateLimit = rows
		c.sets(speed.at("record"), "rate_limit", rows)
	}
	throttled := speed.at("throttle").isEmpty() || c.boolean(speed.at("throttle"))
	for _, key := range []*node{speed.at("byte"), speed.at("mbps")} {
		if limit, _ := strconv.ParseFloat(c.text(key), 64); limit > 0 && throttled {
			c.differs(key, "It has no effect: MaxSync limits rows, not bytes. Set %s to spare the source.", i18n.Setting("rate_limit"))
		}
	}
	c.ignoreAll(speed,
		ignoredKeys{"record byte mbps throttle", "With this value it changes nothing."},
		ignoredKeys{"dmu batchSize", "It sets up DataX or DataWorks itself."})
}

func (c *converter) readErrorLimit(limit *node) {
	record, percentage := limit.at("record"), limit.at("percentage")
	if rows, given := c.number(record); given {
		c.job.MaxRejects = int64(rows)
		c.sets(record, "max_rejects", rows)
		c.ignore(percentage, "%s says this instead.", record.path)
		return
	}
	if percentage.isEmpty() {
		c.remark(limit, Differs, "With no limit, DataX drops any number of bad rows. Here one fails the run, unless %s allows it.", i18n.Setting("max_rejects"))
		return
	}
	// Multiply by 100 by appending e2 to the text. In floating point, 0.07 * 100 would give 7.000000000000001.
	percent, err := strconv.ParseFloat(c.text(percentage)+"e2", 64)
	if err != nil || percent < 0 || percent > 100 {
		c.refuse(percentage, "Give a share from 0 to 1, such as 0.02.")
	}
	c.job.MaxRejectPercent = percent
	c.sets(percentage, "max_reject_percent", percent)
}

// readCommon reads common.column, where a DataX job can change the time zone, date formats and encoding of DataX's type
// conversions.
func (c *converter) readCommon(column *node) {
	if key := column.at("timeZone"); !key.isEmpty() {
		c.stateZone(key, c.text(key))
	}
	for _, format := range [][2]string{
		{"datetimeFormat", "yyyy-MM-dd HH:mm:ss"}, {"dateFormat", "yyyy-MM-dd"}, {"timeFormat", "HH:mm:ss"}, {"encoding", "utf-8"},
	} {
		c.refuseUnless(column.at(format[0]), "MaxSync writes text as UTF-8, and times as yyyy-MM-dd HH:mm:ss. For another form, use an expression such as DATE_FORMAT.", format[1])
	}
}

// stateZone records a time zone that the file gives in Java's notation, such as GMT+8. If the file gives several, the last one read
// wins.
func (c *converter) stateZone(key *node, name string) {
	if offset := javaOffset.FindStringSubmatch(name); offset != nil {
		sign := "+" // URL decoding may have turned the + into a space
		if offset[1] == "-" {
			sign = "-"
		}
		name = fmt.Sprintf("%s%02s:%02s", sign, offset[2], offset[3])
	} else if known, ok := javaZones[name]; ok {
		name = known
	}
	if _, err := spec.LoadZone(name); err != nil {
		c.refuseFor(key, err)
		return
	}
	if c.zone != "" && !sameZone(c.zone, name) {
		c.remark(c.zoneKey, Differs, "%s says this instead.", key.path)
	}
	c.zone, c.zoneKey = name, key
	c.honour(key, "It names the time zone %s.", name)
}
