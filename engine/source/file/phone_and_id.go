package file

import "slices"

// Lengths of a Chinese mobile number, and of the old and the current Chinese identity-card number.
const (
	mobileDigits  = 11
	oldCardDigits = 15
	cardDigits    = 18
)

// isPhoneOrID reports whether text is all digits, and has the form of a Chinese mobile or identity-card number. A column of
// such values must be text, because a later value may end in X, or begin with +86 or a 0.
func isPhoneOrID(text []byte) bool {
	if len(text) < mobileDigits || countDigits(text) != len(text) {
		return false
	}
	// The province and the date of birth tell a card from another long number, such as a Snowflake id.
	switch len(text) {
	case mobileDigits:
		return text[0] == '1' && text[1] >= '3'
	case oldCardDigits:
		return isProvince(text[:2]) && isMonthAndDay(text[8:12])
	case cardDigits:
		century := twoDigits(text[6:])
		return isProvince(text[:2]) && (century == 19 || century == 20) && isMonthAndDay(text[10:14])
	}
	return false
}

// provinceCodes are the first two digits that an identity-card number can have.
var provinceCodes = []int{
	11, 12, 13, 14, 15, 21, 22, 23, 31, 32, 33, 34, 35, 36, 37, 41, 42, 43, 44, 45, 46,
	50, 51, 52, 53, 54, 61, 62, 63, 64, 65, 71, 81, 82, 83,
}

func isProvince(digits []byte) bool { return slices.Contains(provinceCodes, twoDigits(digits)) }

func isMonthAndDay(digits []byte) bool {
	const leapYear = 2000
	return date{year: leapYear, month: twoDigits(digits), day: twoDigits(digits[2:])}.isValid()
}

func twoDigits(text []byte) int { return int(text[0]-'0')*10 + int(text[1]-'0') }
