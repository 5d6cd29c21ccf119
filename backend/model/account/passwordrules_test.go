package account

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPasswordRules(t *testing.T) {
	rules, user := PasswordRules{MinLength: 8, Kinds: 3, RefuseCommon: true}, &User{Email: "ZhangSan@example.com"}
	for password, want := range map[string]error{
		"Ab1-xyz":          ErrPasswordLength,
		"lanternriver42":   ErrPasswordKinds,
		"灯笼河边四十二号楼":        ErrPasswordKinds,
		"Admin@123":        ErrPasswordCommon,
		"P@ssw0rd":         ErrPasswordCommon,
		"P@ssw0rd2027!":    ErrPasswordCommon,
		"1qaz@WSX":         ErrPasswordCommon,
		"Aa123456!":        ErrPasswordCommon,
		"Woaini1314":       ErrPasswordCommon,
		"Zhangsan@2027":    ErrPasswordCommon,
		"Lantern-river-42": nil,
		"灯笼河边 lantern 42":  nil,
		"k7#Qv93!pL":       nil,
	} {
		_, err := rules.Accept(password, user)
		assert.ErrorIs(t, err, want, password)
	}
}

func TestOnlyTheLatestPasswordsAreRemembered(t *testing.T) {
	rules, user := PasswordRules{History: 2}, &User{}
	set := func(password string) error {
		accepted, err := rules.Accept(password, user)
		if err == nil {
			user.SetPassword(accepted, false, time.Now())
		}
		return err
	}
	require.NoError(t, set("the first one"))
	require.NoError(t, set("the second one"))
	require.ErrorIs(t, set("the second one"), ErrPasswordReused)
	require.ErrorIs(t, set("the first one"), ErrPasswordReused)
	require.NoError(t, set("the third one"))
	require.NoError(t, set("the first one"))

	rules.History = 0
	require.NoError(t, set("the first one"))
	assert.Empty(t, user.OldPasswords)
}
