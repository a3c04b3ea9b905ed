package mysql

import (
	"encoding/binary"
	"strconv"
	"time"
)

// maxTimeScale is the most digits in a fraction of a second. The server reports a larger scale for an expression to mean
// "unknown".
const maxTimeScale = 6

// dateText writes a DATE, DATETIME or TIMESTAMP as MySQL prints it. The server leaves out the last parts if they are zero.
func (f *binaryField) dateText(raw []byte) []byte {
	var parts [11]byte // the year in two bytes, month, day, hour, minute, second, and microseconds in four
	switch len(raw) {
	// This is the most common size, and an array copy avoids a function call.
	case 7:
		*(*[7]byte)(parts[:]) = [7]byte(raw)
	case 0, 4, 11:
		copy(parts[:], raw)
	default:
		return nil
	}
	text, year := &f.scratch, binary.LittleEndian.Uint16(parts[:])
	putPair(text[0:], byte(year/100))
	putPair(text[2:], byte(year%100))
	putPair(text[5:], parts[2])
	putPair(text[8:], parts[3])
	text[4], text[7], text[10] = '-', '-', ' '
	if f.layout == layoutDate {
		return text[:len(time.DateOnly)]
	}
	putPair(text[11:], parts[4])
	return f.appendAfterHour(text[:13], parts[5:])
}

// durationText writes a TIME, which may be negative and exceed a day.
func (f *binaryField) durationText(raw []byte) []byte {
	var parts [12]byte // the sign, days in four bytes, hour, minute, second, and microseconds in four
	if size := copy(parts[:], raw); size != len(raw) || (size != 0 && size != 8 && size != 12) {
		return nil
	}
	text := f.scratch[:0]
	if parts[0] == 1 {
		text = append(text, '-')
	}
	hours := int64(binary.LittleEndian.Uint32(parts[1:]))*24 + int64(parts[5])
	if hours < 10 {
		text = append(text, '0')
	}
	return f.appendAfterHour(strconv.AppendInt(text, hours, 10), parts[6:])
}

// appendAfterHour appends :MM:SS and any fraction. parts holds the minute, the second and four bytes of microseconds. text must
// be a slice of f.scratch, which has the room.
func (f *binaryField) appendAfterHour(text, parts []byte) []byte {
	rest := text[len(text):][:len(":00:00.000000")]
	rest[0], rest[3], rest[6] = ':', ':', '.'
	putPair(rest[1:], parts[0])
	putPair(rest[4:], parts[1])
	if f.scale == 0 {
		return text[:len(text)+6]
	}
	micros := binary.LittleEndian.Uint32(parts[2:])
	putPair(rest[7:], byte(micros/10_000))
	putPair(rest[9:], byte(micros/100%100))
	putPair(rest[11:], byte(micros%100))
	return text[:len(text)+7+f.scale]
}

// pairs holds the last two decimal digits of each byte value, as text.
var pairs = func() (all [256][2]byte) {
	for number := range all {
		all[number] = [2]byte{'0' + byte(number/10%10), '0' + byte(number%10)}
	}
	return all
}()

func putPair(text []byte, number byte) { *(*[2]byte)(text) = pairs[number] }
