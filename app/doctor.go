package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"meetclub/backend/base/fault"
	"meetclub/backend/media/sfu"
	"meetclub/backend/model/recording"
	"meetclub/backend/server"
	"meetclub/backend/workflow/recordings"
	"meetclub/backend/workflow/system"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check ports, certificate, addresses, ffmpeg, disk, file store, secret key and cluster",
		Long:  "Check what serve would find. Give it the same flags. The server may be running.",
		Args:  cobra.NoArgs,
	}
	s := newServeFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		d := &doctor{serveFlags: s, out: cmd.OutOrStdout(), language: fault.English, running: server.Running(s.Data)}
		if strings.HasPrefix(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LANG")), "zh") {
			d.language = fault.Chinese
		}
		if s.engine.usesLiveKit() {
			s.TURN, s.engine.address = server.Off, server.Off
			d.checkPorts()
			d.checkLiveKit(cmd.Context())
		} else {
			d.checkPorts()
			d.checkAddresses()
		}
		d.checkCertificate()
		d.checkRecording(cmd.Context())
		d.checkDisk()
		d.checkStorage(cmd.Context())
		d.checkSecretKey()
		d.checkCluster(cmd.Context())
		d.report(statusOK, "防火墙只能从外部检查：请在连不上的电脑上打开本服务器的 /check 页面。", "A firewall shows only from outside: open this server's /check page on a computer that has trouble.")
		if d.failed {
			return errors.New(fault.NewText("发现了问题", "problems were found").In(d.language))
		}
		return nil
	}
	return cmd
}

// The status at the start of each line of the report. They have the same width.
const statusOK, statusWarn, statusFail = "ok  ", "WARN", "FAIL"

// A doctor checks the environment that serve would run in, and prints one line for each finding.
type doctor struct {
	*serveFlags
	out      io.Writer
	language fault.Language
	running  bool
	failed   bool
}

// report prints one finding in the user's language. Both texts are format strings for args.
func (d *doctor) report(status, chinese, english string, args ...any) {
	d.failed = d.failed || status == statusFail
	fmt.Fprintf(d.out, status+"  "+fault.NewText(chinese, english).In(d.language)+"\n", args...)
}

func (d *doctor) checkPorts() {
	for _, port := range []struct{ flag, network, address string }{
		{"--http", "TCP", d.HTTP}, {"--https", "TCP", d.HTTPS}, {"--turn", "TCP", d.TURN}, {"--metrics", "TCP", d.Metrics},
		{"--cluster", "TCP", d.Cluster.Address}, {"--media", "UDP", d.engine.address}, {"--media", "TCP", d.engine.address},
	} {
		if port.address == "" || port.address == server.Off {
			continue
		}
		name := fmt.Sprintf("%s %s (%s)", port.network, port.address, port.flag)
		switch err := tryPort(port.network, port.address); {
		case err == nil && d.running && (port.flag != "--media" || d.Cluster.Address == ""): // In a cluster, only the leader carries media.
			d.report(statusWarn, "%s：正在运行的服务器没有使用它，参数是否一致？", "%s: the running server does not use it; are these its flags?", name)
		case err == nil:
			d.report(statusOK, "%s 可用", "%s is free", name)
		case d.running:
			d.report(statusOK, "%s 已由正在运行的服务器监听", "%s is in use, as it should be while the server runs", name)
		default:
			d.report(statusFail, "%s 无法监听：%v", "%s cannot be listened on: %v", name, err)
		}
	}
	if limit, err := os.ReadFile("/proc/sys/net/core/rmem_max"); err == nil {
		if bytes, _ := strconv.Atoi(strings.TrimSpace(string(limit))); bytes < sfu.SocketBuffer {
			d.report(statusWarn, "UDP 缓冲区偏小，大型会议可能丢包：sysctl -w net.core.rmem_max=%[1]d net.core.wmem_max=%[1]d",
				"UDP buffers are small, so large meetings may lose packets: sysctl -w net.core.rmem_max=%[1]d net.core.wmem_max=%[1]d", sfu.SocketBuffer)
		}
	}
}

func tryPort(network, address string) (err error) {
	var socket io.Closer
	if network == "UDP" {
		socket, err = net.ListenPacket("udp", address)
	} else {
		socket, err = net.Listen("tcp", address)
	}
	if err != nil {
		return err
	}
	return socket.Close()
}

func (d *doctor) checkAddresses() {
	offered, err := d.engine.publicAddresses(d.Domain)
	if err != nil {
		d.report(statusFail, "无法解析公网地址：%v", "The public address does not resolve: %v", err)
	}
	for _, ip := range sfu.Addresses(d.engine.listenIP()) {
		if own, _ := netip.AddrFromSlice(ip); !slices.Contains(offered, own.Unmap()) {
			offered = append(offered, own.Unmap())
		}
	}
	switch {
	case slices.ContainsFunc(offered, func(a netip.Addr) bool { return a.IsGlobalUnicast() && !a.IsPrivate() }):
		d.report(statusOK, "媒体地址：%v", "Media is offered at %v", offered)
	case offered[0].IsLoopback():
		d.report(statusWarn, "媒体地址只有 %v，其他电脑无法直连", "Media is offered only at %v, which no other computer can call", offered)
	default:
		d.report(statusWarn, "媒体地址 %v 都是内网地址。要让外网直连，请转发媒体端口并设置 --media-public",
			"Media is offered only at the private %v. For people outside, forward the media port and set --media-public", offered)
	}
	if d.HTTPS == server.Off && d.TURN == "" && len(d.engine.relay.URLs) == 0 || d.TURN == server.Off && len(d.engine.relay.URLs) == 0 {
		d.report(statusWarn, "没有 TURN 中继，连不上媒体端口的人将没有声音和画面", "There is no TURN relay, so whoever cannot reach the media port gets no sound or picture")
	}
	if d.HTTPS == server.Off && len(d.TrustedProxies) == 0 {
		d.report(statusWarn, "位于反向代理之后时请设置 --trusted-proxies，否则所有人共用代理的地址和频率限制",
			"Behind a reverse proxy, set --trusted-proxies, or everyone shares its address and its rate limits")
	}
}

func (d *doctor) checkLiveKit(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	engine, err := d.engine.openLiveKit(nil)
	if err == nil {
		err = engine.Check(ctx)
	}
	if err != nil {
		d.report(statusFail, "LiveKit 不可用：%v", "LiveKit cannot be used: %v", cmp.Or(errors.Unwrap(err), err))
		return
	}
	d.report(statusOK, "LiveKit 已连通，密钥有效", "LiveKit answers, and accepts the key")
}

func (d *doctor) checkCertificate() {
	switch host := hostOf(d.Domain); {
	case d.CertFile+d.KeyFile != "":
		d.checkCertificateFiles(d.CertFile, d.KeyFile, host)
	case d.ACME.On:
		kept := filepath.Join(d.Data, "tls", "acme", host)
		if _, err := os.Stat(kept); errors.Is(err, fs.ErrNotExist) {
			d.report(statusWarn, "尚未取得 ACME 证书。颁发机构须能访问 %s 的 443 端口", "ACME has issued nothing yet. The authority must be able to reach port 443 of %q", host)
		} else {
			d.checkCertificateFiles(kept, kept, host)
		}
	case d.HTTPS != server.Off:
		d.report(statusWarn, "正在使用私有证书，浏览器会提示风险。请安装 /ca.crt，或使用 --acme、--tls-cert",
			"The certificate is private, so browsers warn. Install /ca.crt on them, or use --acme or --tls-cert")
	}
}

func (d *doctor) checkCertificateFiles(certFile, keyFile, host string) {
	pair, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err == nil && host != "" {
		err = pair.Leaf.VerifyHostname(host)
	}
	if err != nil {
		d.report(statusFail, "证书不可用：%v", "The certificate cannot be used: %v", err)
		return
	}
	status := statusOK
	if left := time.Until(pair.Leaf.NotAfter); left < 0 {
		status = statusFail
	} else if left < system.CertificateNotice {
		status = statusWarn
	}
	d.report(status, "证书有效期至 %s", "The certificate is valid until %s", pair.Leaf.NotAfter.Format(time.DateOnly))
}

func (d *doctor) checkRecording(ctx context.Context) {
	composer, err := recordings.New(recordings.Config{FFmpeg: d.FFmpeg, Font: d.Font, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		d.report(statusFail, "字体无法使用：%v", "The font cannot be used: %v", err)
		return
	}
	switch ffmpeg := composer.InspectFFmpeg(ctx); {
	case ffmpeg.Absent: // A server may do without cloud recording, but an ffmpeg that is there should work.
		d.report(statusWarn, "%s", "%s", ffmpeg.Advice().In(d.language))
	case ffmpeg.Advice() != fault.Text{}:
		d.report(statusFail, "%s", "%s", ffmpeg.Advice().In(d.language))
	default:
		d.report(statusOK, "ffmpeg 具备录制所需的编解码器", "ffmpeg has the codecs that recordings need")
	}
	if composer.HasFont() {
		d.report(statusOK, "已找到中文字体", "A Chinese font is there")
	} else {
		d.report(statusWarn, "%s", "%s", recordings.NoFont.In(d.language))
	}
}

func (d *doctor) checkDisk() {
	folder := d.Data // The doctor does not create the data folder, so it checks the nearest parent that exists.
	for _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder); _, err = os.Stat(folder) {
		folder = filepath.Dir(folder)
	}
	free, err := recording.Disk{Root: folder}.Free()
	if probe, otherErr := os.MkdirTemp(folder, ".doctor"); otherErr != nil || os.Remove(probe) != nil {
		err = cmp.Or(err, otherErr)
	}
	switch {
	case err != nil:
		d.report(statusFail, "数据目录不可写：%v", "The data folder cannot be written: %v", err)
	case free>>20 < d.ReserveMB:
		d.report(statusFail, "磁盘仅剩 %d MB，云录制不可用", "The disk has only %d MB left, so cloud recording is off", free>>20)
	default:
		d.report(statusOK, "磁盘剩余 %.1f GB", "The disk has %.1f GB left", float64(free)/(1<<30))
	}
}
