package app

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"meetclub/backend/server"
)

func verifyAuditCommand() *cobra.Command {
	var data, secretKey *string
	var checkpoint string
	cmd := &cobra.Command{
		Use:   "verify-audit",
		Short: "Check that the audit log has not been tampered with",
		Long: "Check the audit log's hash chain, and print a checkpoint to note elsewhere. If the chain is\n" +
			"broken, name the first bad entry and exit with status 1. The server may be running.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := server.VerifyAudit(cmd.Context(), *data, *secretKey, checkpoint)
			if err != nil {
				return err
			}
			if problem := report.Problem(); report.Flaw != "" {
				return errors.New(problem.Chinese + " / " + problem.English)
			}
			cmd.Printf("审计日志完整 / the audit log is intact\n条数 / entries:      %d\n", report.Entries)
			if report.Oldest != 0 {
				cmd.Printf("起点 / starts with:  %d (%s)\n", report.Oldest, report.Since.Format(time.RFC3339))
				cmd.Printf("校验点 / checkpoint: %s\n", report.Newest)
			}
			if report.CheckpointFound {
				cmd.Println("与所给的校验点一致 / it matches the given checkpoint")
			} else if checkpoint != "" {
				return errors.New("所给校验点早于日志的起点，无法比对 / the given checkpoint is from before the log starts, so it could not be compared")
			}
			return nil
		},
	}
	data, secretKey = dataFlag(cmd), secretKeyFlag(cmd)
	cmd.Flags().StringVar(&checkpoint, "checkpoint", "", "a checkpoint from an earlier run, which the log must still match")
	return cmd
}
