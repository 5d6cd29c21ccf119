package leaked

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWholePasswordsMatch(t *testing.T) {
	for password, want := range map[string]bool{
		"123456": true, "letmein": true, "etmei": false, "": false, "123456\npassword": false, "correct horse": false,
	} {
		assert.Equal(t, want, Has(password), "%q", password)
	}
}
