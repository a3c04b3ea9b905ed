package spec

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheMostParticularMaskDecides(t *testing.T) {
	for _, c := range []struct{ column, winner, loser string }{
		{"phone", "phone", "*phone*"},
		{"phone", "users.phone", "phone"},
		{"home_phone", "*_phone", "home*"},
		{"profile.phone", "phone", "profile"},
		{"profile.phone", "ph*", "users.profile"},
		{"profile.phone", "phone", "profile*"},
		{"profile.phone", "profile.phone", "phone"},
		{"profile.name", "profile", "phone_number"},
	} {
		source := Source{Mask: map[string]Mask{c.winner: Hash, c.loser: "keep:3,4"}}
		require.Equal(t, Hash, source.MaskOf("users", c.column), c)
		require.Empty(t, source.MaskOf("users", "id"), c)
	}
}
