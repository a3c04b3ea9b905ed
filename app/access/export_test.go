package access

const (
	AttemptWindow      = attemptWindow
	AttemptsPerAddress = attemptsPerAddress
	AttemptsPerLogin   = attemptsPerLogin
	AttemptsPerPair    = attemptsPerPair
	InvitationLifetime = invitationLifetime
)

var CountAttempt = countAttempt
