package app

import (
	"context"

	"github.com/spf13/cobra"

	"meetclub/backend/server"
	"meetclub/backend/workflow/system"
)

func leaveClusterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "leave-cluster",
		Short: "Turn the data folder of a stopped node into that of a single server",
		Long: "Turn the data folder of a stopped node into that of a single server. This is the way back from\n" +
			"losing a majority. Make sure first that the other nodes stay stopped, or two servers would hold\n" +
			"the same meetings.",
		Args: cobra.NoArgs,
	}
	data, secretKey := dataFlag(cmd), secretKeyFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		err := server.LeaveCluster(*data, *secretKey)
		if err == nil {
			cmd.Printf("已退出集群，可作为单机启动，或用来建立新集群 / %s has left its cluster. Serve it alone, or found a new cluster from it\n", *data)
		}
		return err
	}
	return cmd
}

// checkCluster says nothing about a single server.
func (d *doctor) checkCluster(ctx context.Context) {
	if d.Cluster.Address == "" {
		return
	} else if !d.running {
		d.report(statusWarn, "此节点未运行，无法查看集群", "This node is not running, so its cluster cannot be seen")
		return
	}
	nodes, err := server.ClusterNodes(ctx, d.Data)
	if err != nil {
		d.report(statusFail, "无法查看集群，正在运行的是否为单机？%v", "The cluster cannot be seen; is a single server running here? %v", err)
	}
	for _, node := range nodes {
		status := statusWarn
		if node.Works() {
			status = statusOK
		}
		if node.Role == system.Unreachable {
			d.report(status, "节点 %s 无法连接：%s", "Node %s cannot be reached: %s", node.Address, node.Problem)
		} else {
			d.report(status, "节点 %s：%s，落后 %d 条，版本 %s", "Node %s: %s, %d entries behind, version %s", node.Address, node.Role, node.Lag, node.Version)
		}
	}
	status := statusWarn
	if system.SpareNodes(nodes) < 0 {
		status = statusFail
	}
	for _, warning := range system.ClusterWarnings(nodes) {
		d.report(status, "%s", "%s", warning.In(d.language))
	}
}
