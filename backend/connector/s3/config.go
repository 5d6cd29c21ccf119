// Package s3 keeps files in a bucket of any S3-compatible store. It implements [blob.Remote].
//
// It uses only the calls that such stores have in common, and signs with the keys that it is given. It never looks for
// credentials elsewhere.
package s3

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

const (
	dialTimeout = 5 * time.Second
	// stallTimeout ends a request when no byte has moved for this long. A request as a whole has no limit, since a file
	// can take hours.
	stallTimeout = 15 * time.Second
	// attempts is low because someone may be waiting, and the jobs try again by themselves.
	attempts = 2
	// maxPrefix leaves most of the 1,024 bytes of an object's name for our own names.
	maxPrefix = 200
)

// Config says where the bucket is. The zero value means that there is none.
type Config struct {
	Endpoint             string // a URL without a path
	Bucket               string
	Prefix               string // a folder inside the bucket; may be ""
	Region               string // With "", the store is asked.
	Addressing           string // auto, path or virtual; "" is auto
	AccessKey, SecretKey string
}

// On reports whether a store is wanted.
func (c Config) On() bool { return c.Endpoint != "" || c.Bucket != "" }

// Open checks the configuration, and makes no request.
func Open(config Config) (*Bucket, error) {
	return open(config, &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: dial, MaxIdleConnsPerHost: 8, IdleConnTimeout: stallTimeout / 2, DisableCompression: true,
	})
}

func open(c Config, transport *http.Transport) (*Bucket, error) {
	endpoint, err := url.Parse(c.Endpoint)
	prefix := strings.Trim(c.Prefix, "/")
	switch {
	case err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Host == "" ||
		strings.TrimSuffix(c.Endpoint, "/") != endpoint.Scheme+"://"+endpoint.Host:
		// The text is not quoted, because it may contain a password.
		return nil, errors.New("--s3-endpoint: give only a scheme and a host, such as https://s3.example.com")
	case s3utils.CheckValidBucketNameStrict(c.Bucket) != nil:
		return nil, fmt.Errorf("--s3-bucket: %q is not the name of a bucket", c.Bucket)
	case len(prefix) > maxPrefix || prefix != "" && !fs.ValidPath(prefix):
		return nil, fmt.Errorf("--s3-prefix: give a folder's name of at most %d bytes, such as meetclub", maxPrefix)
	case c.AccessKey == "" || c.SecretKey == "":
		return nil, errors.New("--s3-endpoint needs --s3-access-key and MEETCLUB_S3_SECRET_KEY")
	}
	lookup, known := map[string]minio.BucketLookupType{
		"auto": minio.BucketLookupAuto, "path": minio.BucketLookupPath, "virtual": minio.BucketLookupDNS,
	}[cmp.Or(c.Addressing, "auto")]
	if !known {
		return nil, fmt.Errorf("--s3-addressing: %q is not auto, path or virtual", c.Addressing)
	}
	if lookup == minio.BucketLookupAuto && strings.HasSuffix(endpoint.Hostname(), ".myqcloud.com") {
		lookup = minio.BucketLookupDNS // The library recognises AWS and Aliyun OSS, but not Tencent COS.
	}
	client, err := minio.NewCore(endpoint.Host, &minio.Options{
		Creds: credentials.NewStaticV4(c.AccessKey, c.SecretKey, ""), Secure: endpoint.Scheme == "https", Region: c.Region,
		BucketLookup: lookup, Transport: transport, MaxRetries: attempts,
	})
	if err != nil {
		return nil, fmt.Errorf("--s3-endpoint: %w", err)
	}
	return &Bucket{client: client, name: c.Bucket, prefix: prefix, probe: "probe/" + rand.Text()}, nil
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return stallingConn{conn, stallTimeout}, nil
}

// A stallingConn fails once nothing has moved for a while. A write also extends the read that is waiting for its answer.
type stallingConn struct {
	net.Conn
	timeout time.Duration
}

func (c stallingConn) Read(b []byte) (int, error) {
	_ = c.SetReadDeadline(time.Now().Add(c.timeout)) // If the connection is closed, the read says so.
	return c.Conn.Read(b)
}

func (c stallingConn) Write(b []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.timeout)) // If the connection is closed, the write says so.
	return c.Conn.Write(b)
}
