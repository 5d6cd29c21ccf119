package apitest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/require"

	"meetclub/backend/connector/s3"
)

// StartSeaweedFS runs a real S3 server on loopback until the test ends, and returns a bucket in it.
func StartSeaweedFS(t *testing.T) s3.Config {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	require.NoError(t, err)
	program, err := exec.LookPath(filepath.Join(filepath.Dir(string(module)), "build/tools/weed"))
	require.NoError(t, err, "`make test-peers` installs SeaweedFS")
	folder, address := t.TempDir(), FreeAddress(t)
	config := s3.Config{Endpoint: "http://" + address.String(), Bucket: "files", Prefix: "ours", AccessKey: "access", SecretKey: "a-secret-for-loopback"}
	identities := filepath.Join(folder, "s3.json")
	require.NoError(t, os.WriteFile(identities, []byte(`{"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
		"credentials": [{"accessKey": "`+config.AccessKey+`", "secretKey": "`+config.SecretKey+`"}]}]}`), 0o600))

	args := []string{
		"server", "-dir=" + folder, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.volumeSizeLimitMB=64",
		"-volume.max=20", "-volume.minFreeSpace=0", "-s3", "-s3.config=" + identities, "-s3.port=" + strconv.Itoa(address.Port), "-s3.port.iceberg=0",
		"-filer.localSocket=" + filepath.Join(folder, "f"), "-s3.localSocket=" + filepath.Join(folder, "s"),
	}
	for _, port := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"} {
		args = append(args, "-"+port+"="+strconv.Itoa(FreeAddress(t).Port))
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = folder
	Serve(t, address, cmd)

	client, err := minio.New(address.String(), &minio.Options{Creds: credentials.NewStaticV4(config.AccessKey, config.SecretKey, "")})
	require.NoError(t, err)
	Until(t, "the bucket is made", func() bool { return client.MakeBucket(t.Context(), config.Bucket, minio.MakeBucketOptions{}) == nil })
	return config
}
