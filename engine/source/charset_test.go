package source_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

func TestOnlyGarbledTextHasItsCharsetGuessed(t *testing.T) {
	for text, want := range map[string]spec.Charset{
		"é\u009d’è‰²": spec.UTF8, "cafÃ©": spec.UTF8, "ÇàÉ« XL": spec.GBK,
		"": "", "plain": "", "青色": "", "café": "", "informação": "", "Größe 5 €": "", "créée à l’été": "", "é’ 青": "",
	} {
		require.Equal(t, want, source.GuessCharset([]byte(text)), text)
	}
}
