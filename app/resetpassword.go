package app

import (
	"strings"

	"github.com/spf13/cobra"

	"meetclub/backend/server"
)

func resetPasswordCommand() *cobra.Command {
	var data, secretKey *string
	cmd := &cobra.Command{
		Use:   "reset-password [EMAIL or PHONE]",
		Short: "Give the owner, or another account, a temporary password",
		Long: "Give the owner, or the account with that address, a temporary password. This also\n" +
			"lifts its lock, and removes its two-step verification and passkeys. For an hour the owner\n" +
			"may then work from any network. The server may be running.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			recovered, err := server.ResetPassword(*data, strings.Join(args, ""), server.WithSecretKey(*secretKey))
			if err == nil {
				cmd.Printf("账号 / account:              %s\n临时密码 / temporary password: %s\n", recovered.Address, recovered.Password)
			}
			return err
		},
	}
	data, secretKey = dataFlag(cmd), secretKeyFlag(cmd)
	return cmd
}
