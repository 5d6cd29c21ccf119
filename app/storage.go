package app

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"meetclub/backend/connector/s3"
	"meetclub/backend/server"
	"meetclub/backend/workflow/recordings"
)

// defineStorageFlags takes the secret from the environment only, because every user of a machine can read a command line.
func defineStorageFlags(flags *pflag.FlagSet, c *s3.Config) {
	c.SecretKey = os.Getenv("MEETCLUB_S3_SECRET_KEY")
	flags.StringVar(&c.Endpoint, "s3-endpoint", "", "keep recordings, chat files and scheduled backups in this S3-compatible store, such as https://s3.example.com")
	flags.StringVar(&c.Bucket, "s3-bucket", "", "its bucket, which must exist")
	flags.StringVar(&c.Prefix, "s3-prefix", "", "a folder in the bucket; installations that share a bucket need one each")
	flags.StringVar(&c.Region, "s3-region", "", "its region; by default, the store is asked")
	flags.StringVar(&c.Addressing, "s3-addressing", "auto", "auto, path (host/bucket) or virtual (bucket.host, for Aliyun OSS and Tencent COS)")
	flags.StringVar(&c.AccessKey, "s3-access-key", "", "its access key; it needs MEETCLUB_S3_SECRET_KEY")
}

var outcomes = map[recordings.Outcome]string{
	recordings.Moved:   "已迁移 / moved",
	recordings.Copied:  "尚未生成，已复制 / copied, as it is not composed yet",
	recordings.Deleted: "早已彻底删除，已清理 / deleted, as it had been purged",
	recordings.Unknown: "数据库中没有，未改动 / left alone, as the database does not know it",
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20)) }

func moveFilesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "move-files",
		Short: "Move existing recordings and scheduled backups into the S3 store",
		Long: "Move existing recordings and scheduled backups into the S3 store. Give it the same flags as serve.\n" +
			"The server may be running. A file leaves the disk only once the store has it, so the command\n" +
			"can be interrupted and run again. In a cluster, run it on each node.",
		Args: cobra.NoArgs,
	}
	s := newServeFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		moved := 0
		err := server.MoveFiles(cmd.Context(), s.Config, func(p recordings.MoveProgress) {
			if p.Outcome == recordings.Moved {
				moved++
			}
			cmd.Printf("[%d/%d, %s / %s] %s: %s\n", p.Done, p.Of, megabytes(p.Bytes), megabytes(p.AllBytes), p.Key, outcomes[p.Outcome])
		}, func(file string, bytes int64) {
			moved++
			cmd.Printf("[%s] %s: %s\n", megabytes(bytes), file, outcomes[recordings.Moved])
		})
		if err == nil {
			cmd.Printf("完成，已迁移 %[1]d 项 / done: %[1]d moved\n", moved)
		}
		return err
	}
	return cmd
}

// noteLeftOutRecordings says that a backup lacks the recordings that are in a store.
func noteLeftOutRecordings(cmd *cobra.Command, data string) {
	if address := server.StoreOf(data); address != "" {
		cmd.Printf("S3 存储中的录制不在此备份中 / the recordings in %s are not in this backup\n", address)
	}
}

// checkStorage says nothing about a single server that keeps its files in the data folder.
func (d *doctor) checkStorage(ctx context.Context) {
	if !d.Storage.On() {
		if d.Cluster.Address != "" {
			d.report(statusWarn, "集群未配置 S3 存储，录制只保存在生成它的节点上", "The cluster has no S3 store, so recordings stay on the node that made them")
		}
		return
	}
	bucket, err := s3.Open(d.Storage.Config)
	if err == nil {
		err = bucket.Check(ctx)
	}
	if err != nil {
		d.report(statusFail, "文件存储无法使用：%v", "The file store cannot be used: %v", err)
		return
	}
	d.report(statusOK, "文件存储 %s 可写入、读取、列出和删除", "The file store %s can be written, read, listed and deleted from", bucket.Address(""))
	if d.running && server.StoreOf(d.Data) != bucket.Address("") {
		d.report(statusWarn, "正在运行的服务器没有使用此存储，参数是否一致？", "The running server does not use this store; are these its flags?")
	}
}
