package app

import (
	"errors"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"meetclub/backend/base/store"
	"meetclub/backend/server"
)

func secretKeyFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("secret-key", "", "the file of the key that the stored secrets are encrypted with")
}

func secretKeyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "secret-key",
		Short: "Make, change or remove the key that encrypts the stored secrets",
		Long: "Make, change or remove the key that encrypts the stored secrets.\n\n" +
			"To turn encryption on, make a key, and start the server with --secret-key FILE.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newKeyCommand(), changeKeyCommand(), removeKeyCommand())
	return cmd
}

func oneKeyFile(_ *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" || args[0] == "-" {
		return errors.New("name one FILE, such as /etc/meetclub/secret.key")
	}
	return nil
}

func newKeyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new FILE",
		Short: "Write a new key into a file, which must be outside the data folder",
		Args:  oneKeyFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := server.NewSecretKey(args[0])
			if err == nil {
				cmd.Printf("已生成密钥 / key written: %s\n请另存一份，丢失后数据和备份都无法打开 / keep a copy: without it, neither the data nor its backups open\n", args[0])
			}
			return err
		},
	}
}

func changeKeyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "change FILE", Short: "Encrypt a stopped server's secrets with the key in FILE", Args: oneKeyFile}
	data, present := dataFlag(cmd), secretKeyFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := server.ChangeSecretKey(*data, *present, args[0])
		if err == nil {
			cmd.Printf("已更换密钥，启动时请使用 / key changed; start the server with: --secret-key %s\n较早的备份不受影响 / earlier backups stay as they were\n", args[0])
		}
		return err
	}
	return cmd
}

func removeKeyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove", Short: "Decrypt a stopped server's secrets", Args: cobra.NoArgs}
	data, present := dataFlag(cmd), secretKeyFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		err := server.ChangeSecretKey(*data, *present, "")
		if err == nil {
			cmd.Println("已解密，启动时请去掉 --secret-key / decrypted; start the server without --secret-key")
		}
		return err
	}
	return cmd
}

// checkSecretKey says nothing about a server that uses no key.
func (d *doctor) checkSecretKey() {
	var sealed bool
	var err error
	if d.running { // The server has locked the database.
		_, err = server.ReadSecretKey(d.SecretKey, d.Data)
	} else {
		sealed, err = server.CheckSecretKey(d.Data, d.SecretKey)
	}
	switch {
	case errors.Is(err, store.ErrKeyNeeded):
		d.report(statusFail, "敏感信息已加密，请用 --secret-key 指定密钥文件", "The stored secrets are encrypted; name the key's file with --secret-key")
	case errors.Is(err, store.ErrWrongKey):
		d.report(statusFail, "--secret-key 不是加密这些数据所用的密钥", "The stored secrets are encrypted with another key than --secret-key")
	case err != nil:
		d.report(statusFail, "无法检查敏感信息的加密：%v", "The encryption of the stored secrets cannot be checked: %v", err)
	case d.SecretKey == "":
	case d.running:
		d.report(statusOK, "密钥文件可读；服务器停止后才能核对它与数据是否匹配", "The secret key can be read; whether it fits the data shows only while the server is stopped")
	case sealed:
		d.report(statusOK, "密钥可以解开已加密的敏感信息", "The secret key opens the stored secrets")
	default:
		d.report(statusOK, "下次启动时将用该密钥加密敏感信息", "The next start will encrypt the stored secrets with the secret key")
	}
	if info, err := os.Stat(d.SecretKey); err == nil && runtime.GOOS != "windows" && info.Mode()&0o004 != 0 {
		d.report(statusWarn, "所有用户都能读取密钥文件：chmod o-r %s", "Every user can read the secret key: chmod o-r %s", d.SecretKey)
	}
}
