package maxcompute

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/value"
)

func TestKeysHashAsInTheVendorsOwnTests(t *testing.T) {
	for keyType, c := range map[string]struct {
		key  value.Value
		want int32
	}{
		"BIGINT":       {value.Value{Int: 145680}, 1063204611},
		"STRING":       {value.Value{Bytes: []byte("hello")}, -1259046373},
		"DATE":         {value.Value{Int: 19331}, 903574500},
		"DECIMAL(4,2)": {value.Value{Bytes: []byte("-1")}, 1405574141},
	} {
		require.Equal(t, c.want, hashValue(value.ParseType(keyType), &c.key), keyType)
	}
}
