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

func readSettings(setting *node, job *spec.Job, zone *timeZone) {
	readSpeed(setting.at("speed"), job)
	readErrorLimit(setting.at("errorLimit"), job)
	zone.read(setting.at("timeZone"))
	if dryRun := setting.at("dryRun"); !dryRun.accept() {
		dryRun.refuse("A MaxSync job always writes. Take this out, and use %s to look first.", i18n.Setting("maxsync plan"))
	}
	setting.ignoreKeys("executeMode jvmOption locale keyVersion failoverEnable", toolSetting)
}

func readSpeed(speed *node, job *spec.Job) {
	key := speed.either("channel", "concurrent")
	if channels, given := key.number(); given && channels > 0 {
		job.Parallelism = min(channels, spec.MaxParallelism)
		key.sets("parallelism", job.Parallelism)
	}
	key.ignore(neutralValue)
	if rows, given := speed.at("record").number(); given && rows > 0 {
		job.RateLimit = rows
		speed.at("record").sets("rate_limit", rows)
	}
	throttled := speed.at("throttle").isEmpty() || speed.at("throttle").boolean()
	for _, key := range []*node{speed.at("byte"), speed.at("mbps")} {
		if limit, _ := strconv.ParseFloat(key.text(), 64); limit > 0 && throttled {
			key.differs("It has no effect: MaxSync limits rows, not bytes. Set %s to spare the source.", i18n.Setting("rate_limit"))
		}
	}
	speed.ignoreKeys("record byte mbps throttle", neutralValue)
	speed.ignoreKeys("dmu batchSize", toolSetting)
}

func readErrorLimit(limit *node, job *spec.Job) {
	record, percentage := limit.at("record"), limit.at("percentage")
	if rows, given := record.number(); given {
		job.MaxRejects = int64(rows)
		record.sets("max_rejects", rows)
		percentage.yieldsTo(record)
		return
	}
	if percentage.isEmpty() {
		limit.remark(Differs, "With no limit, DataX drops any number of bad rows. Here one fails the run, unless %s allows it.", i18n.Setting("max_rejects"))
		return
	}
	// Multiply by 100 by appending e2 to the text. In floating point, 0.07 * 100 would give 7.000000000000001.
	percent, err := strconv.ParseFloat(percentage.text()+"e2", 64)
	if err != nil || percent < 0 || percent > 100 {
		percentage.refuse("Give a share from 0 to 1, such as 0.02.")
	}
	job.MaxRejectPercent = percent
	percentage.sets("max_reject_percent", percent)
}

// readCommon reads common.column, where a DataX job can change the time zone, date formats and encoding of DataX's type
// conversions.
func readCommon(column *node, zone *timeZone) {
	zone.read(column.at("timeZone"))
	for _, format := range [][2]string{
		{"datetimeFormat", "yyyy-MM-dd HH:mm:ss"}, {"dateFormat", "yyyy-MM-dd"}, {"timeFormat", "HH:mm:ss"}, {"encoding", "utf-8"},
	} {
		column.at(format[0]).refuseUnless("MaxSync writes text as UTF-8, and times as yyyy-MM-dd HH:mm:ss. For another form, use an expression such as DATE_FORMAT.", format[1])
	}
}

// timeZone is the time zone that a file states, with the key that states it. It is zero if the file states none.
type timeZone struct {
	name string
	key  *node
}

func (z *timeZone) read(key *node) {
	if !key.isEmpty() {
		z.state(key, key.text())
	}
}

// state records a time zone that the file gives in Java's notation, such as GMT+8. If the file gives several, the last one read
// wins.
func (z *timeZone) state(key *node, name string) {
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
		key.refuseFor(err)
		return
	}
	if z.name != "" && !sameZone(z.name, name) {
		z.key.remark(Differs, "%s says this instead.", key.path)
	}
	z.name, z.key = name, key
	key.honour("It names the time zone %s.", name)
}
