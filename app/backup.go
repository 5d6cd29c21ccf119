package app

import (
	"errors"

	"github.com/spf13/cobra"

	"meetclub/backend/server"
)

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the database, keys and pictures to one file",
		Long:  "Write the database, keys and pictures to one file. The server may be running.\nThe file holds every secret of the server, so keep it as private as the data folder.",
		Args:  oneFile,
	}
	data := dataFlag(cmd)
	recordings := cmd.Flags().Bool("recordings", false, "also the cloud recordings")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := server.Backup(cmd.Context(), *data, args[0], *recordings)
		if err == nil {
			cmd.Printf("已备份 / backed up: %s\n", args[0])
		}
		return err
	}
	return cmd
}

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "restore FILE", Short: "Unpack a backup into a new or empty data folder", Args: oneFile}
	data := dataFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := server.Restore(cmd.Context(), *data, args[0])
		if err == nil {
			cmd.Printf("已恢复 / restored: %s\n", *data)
		}
		return err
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
