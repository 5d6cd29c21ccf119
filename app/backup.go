package app

import (
	"errors"

	"github.com/spf13/cobra"

	"meetclub/backend/base/store"
	"meetclub/backend/server"
)

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the database, keys and pictures to one file",
		Long:  "Write the database, keys and pictures to one file. The server may be running.\nThe file holds every secret of the server, so encrypt it with --recipient,\nor keep it as private as the data folder.",
		Args:  oneFile,
	}
	data := dataFlag(cmd)
	recordings := cmd.Flags().Bool("recordings", false, "also the cloud recordings in the data folder, but not those in an S3 store")
	// A string slice would drop an empty value, such as that of an unset variable, and so leave the backup unencrypted.
	recipients := cmd.Flags().StringArray("recipient", nil, "encrypt to this age public key (age1...); may be repeated")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := server.Backup(cmd.Context(), *data, args[0], *recordings, *recipients...)
		if err == nil {
			cmd.Printf("已备份 / backed up: %s\n", args[0])
		}
		if err == nil && *recordings {
			noteLeftOutRecordings(cmd, *data)
		}
		return err
	}
	return cmd
}

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "restore FILE", Short: "Unpack a backup into a new or empty data folder", Args: oneFile}
	data, secretKey := dataFlag(cmd), secretKeyFlag(cmd)
	identity := cmd.Flags().String("identity", "", "the file of an age private key, for an encrypted backup")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := server.Restore(cmd.Context(), *data, args[0], server.WithIdentity(*identity), server.WithSecretKey(*secretKey)); err != nil {
			return err
		}
		cmd.Printf("已恢复 / restored: %s\n", *data)
		if _, err := server.CheckSecretKey(*data, *secretKey); errors.Is(err, store.ErrKeyNeeded) {
			cmd.Println("启动时须用 --secret-key 提供备份时的密钥 / serve needs --secret-key, with the key from the time of the backup")
		}
		return nil
	}
	return cmd
}

func oneFile(_ *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "-" {
		return errors.New("name one FILE, such as meetclub-backup.tar.gz")
	}
	return nil
}

func dataFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("data", defaultData, "the folder that holds all data")
}
