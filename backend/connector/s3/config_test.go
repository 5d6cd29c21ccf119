package s3

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheBucketIsAddressedByHostOrByPath(t *testing.T) {
	asked := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Host + r.URL.Path
		w.WriteHeader(http.StatusNoContent)
	}))
	defer server.Close()
	// Every name leads to the test's own server.
	transport := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return dial(ctx, network, server.Listener.Addr().String())
	}}
	for _, c := range []struct{ host, addressing, want string }{
		{"s3.test", "", "s3.test/files/ours/a"},
		{"s3.test", "virtual", "files.s3.test/ours/a"},
		{"oss-cn-hangzhou.aliyuncs.com", "auto", "files.oss-cn-hangzhou.aliyuncs.com/ours/a"},
		{"cos.ap-guangzhou.myqcloud.com", "auto", "files.cos.ap-guangzhou.myqcloud.com/ours/a"},
		{"cos.ap-guangzhou.myqcloud.com", "path", "cos.ap-guangzhou.myqcloud.com/files/ours/a"},
	} {
		bucket, err := open(Config{"http://" + c.host, "files", "/ours/", "here", c.addressing, "access", "secret"}, transport)
		require.NoError(t, err)
		require.NoError(t, bucket.Delete(t.Context(), "a"))
		assert.Equal(t, c.want, <-asked)
	}
}

func TestABadSettingIsNamedWithoutASecret(t *testing.T) {
	for _, c := range []struct {
		want   string
		change func(*Config)
	}{
		{"--s3-endpoint", func(c *Config) { c.Endpoint = "s3.test" }},
		{"--s3-endpoint", func(c *Config) { c.Endpoint = "https://access:hush@s3.test" }},
		{"--s3-endpoint", func(c *Config) { c.Endpoint = "https://s3.test/files" }},
		{"--s3-bucket", func(c *Config) { c.Bucket = "" }},
		{"--s3-prefix", func(c *Config) { c.Prefix = "../theirs" }},
		{"--s3-prefix", func(c *Config) { c.Prefix = strings.Repeat("a", maxPrefix+1) }},
		{"--s3-addressing", func(c *Config) { c.Addressing = "dns" }},
		{"MEETCLUB_S3_SECRET_KEY", func(c *Config) { c.SecretKey = "" }},
	} {
		config := Config{Endpoint: "https://s3.test", Bucket: "files", AccessKey: "access", SecretKey: "hush"}
		c.change(&config)
		_, err := Open(config)
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), "hush")
	}
}

func TestASilentStoreEndsARequest(t *testing.T) {
	ours, theirs := net.Pipe()
	defer theirs.Close()
	conn := stallingConn{ours, time.Millisecond}
	_, err := conn.Write([]byte("request"))
	require.ErrorIs(t, err, os.ErrDeadlineExceeded)
	_, err = conn.Read(make([]byte, 1))
	require.ErrorIs(t, err, os.ErrDeadlineExceeded)
}
