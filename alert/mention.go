package alert

import (
	"fmt"
	"maps"
	"net/mail"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// Mentions maps each job owner to the id with which a channel @-mentions that owner: a mobile number or user id for DingTalk and
// WeCom, an open_id for Feishu, and an address for e-mail.
type Mentions map[string]string

// maxMentions keeps a message about many owners' jobs within a robot's limit on size.
const maxMentions = 50

var (
	mobileNumber = regexp.MustCompile(`^(1\d{10}|\+\d{1,4}-?\d{5,14})$`)
	userID       = regexp.MustCompile(`^\w[\w.@-]{0,63}$`)
	openID       = regexp.MustCompile(`^ou_\w{1,60}$`)
)

// Validate checks each id for a kind of channel. An id is put into messages unescaped, so it must not contain markup.
func (m Mentions) Validate(kind Kind) error {
	for _, owner := range slices.Sorted(maps.Keys(m)) {
		id := m[owner]
		switch kind {
		case DingTalk, WeCom:
			if !mobileNumber.MatchString(id) && !userID.MatchString(id) {
				return fault.New(fault.Invalid, "For %s, give a mobile number or a user id.", owner)
			}
		case Feishu:
			if !openID.MatchString(id) {
				return fault.New(fault.Invalid, "For %s, give an open_id, which begins with ou_.", owner)
			}
		case Email:
			if _, err := mail.ParseAddress(id); err != nil {
				return fault.New(fault.Invalid, "For %s, give an e-mail address.", owner)
			}
		default:
			return fault.New(fault.Invalid, "A webhook mentions nobody. Each of its events names the job's owner.")
		}
	}
	return nil
}

func ownersOf(events []Event) []string {
	var owners []string
	for _, event := range events {
		if event.Owner != "" {
			owners = append(owners, event.Owner)
		}
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

// mentioned returns the ids of the job owners whom the message should @-mention. A recovery mentions nobody. A test message mentions
// every owner, to show that their ids are right.
func (m Message) mentioned() (ids []string) {
	owners := ownersOf(slices.DeleteFunc(slices.Clone(m.Events), func(event Event) bool { return event.Topic == Recovery }))
	if len(m.about(Test)) > 0 {
		owners = slices.Sorted(maps.Keys(m.Mentions))
	}
	for _, owner := range owners {
		if id := m.Mentions[owner]; id != "" && len(ids) < maxMentions && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// addMentions adds the mentioned ids to a robot's payload: mobile numbers under mobilesKey, and user ids under usersKey.
func (m Message) addMentions(payload object, mobilesKey, usersKey string) object {
	for _, id := range m.mentioned() {
		key := usersKey
		if mobileNumber.MatchString(id) {
			key = mobilesKey
		}
		listed, _ := payload[key].([]string)
		payload[key] = append(listed, id)
	}
	return payload
}

// textWithMentions returns the message's text with a last line that mentions each owner, in the robot's markup such as "@%s".
func (m Message) textWithMentions(markup string) string {
	var marks []string
	for _, id := range m.mentioned() {
		marks = append(marks, fmt.Sprintf(markup, id))
	}
	line := strings.Join(marks, " ")
	return strings.TrimSpace(m.text(textLimit-len(line)-1) + "\n" + line)
}
