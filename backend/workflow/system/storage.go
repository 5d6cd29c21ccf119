package system

func (s *Service) checkStorage(w *warnings) {
	remote := s.Recordings.Disk.Remote
	if remote == nil && s.Cluster != nil {
		w.add("集群未配置 S3 存储：录制、聊天文件和备份只保存在生成它们的节点上，该节点不是主节点时无法打开。请用 --s3-endpoint 配置。",
			"The cluster has no S3 store, so recordings, chat files and backups stay on the node that made them, and open only while it leads. Set one with --s3-endpoint.")
	} else if remote != nil {
		if problem := remote.Problem(); problem != nil {
			w.add("文件存储 %s 无法使用，其中的录制暂时无法播放。新文件先保存在本机，恢复后自动上传。原因：%v",
				"The file store %s is failing, so the recordings in it cannot be played. New files wait on this disk until it is back. The reason: %v", remote.Address(""), problem)
		}
	}
}
