package compose

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A process is a running ffmpeg. It has a lower CPU priority than the server, so that it does not disturb live meetings.
type process struct {
	cmd         *exec.Cmd
	in          io.WriteCloser
	out         io.Reader
	stderr      tail
	inputWriter sync.WaitGroup
}

// tail is a writer that keeps only the last few hundred bytes, for error messages.
type tail struct{ kept []byte }

func (t *tail) Write(b []byte) (int, error) {
	const keep = 500
	t.kept = append(t.kept, b...)
	t.kept = t.kept[max(0, len(t.kept)-keep):]
	return len(b), nil
}

func (j Job) start(ctx context.Context, args ...string) (*process, error) {
	return startFFmpeg(ctx, j.FFmpeg, lowestPriority, args...)
}

func startFFmpeg(ctx context.Context, program string, level priority, args ...string) (*process, error) {
	p := &process{cmd: exec.CommandContext(ctx, program, append([]string{"-nostdin", "-y", "-v", "error"}, args...)...)}
	p.cmd.Stderr = &p.stderr
	var inErr, outErr error
	p.in, inErr = p.cmd.StdinPipe()
	p.out, outErr = p.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return p, startLowPriority(p.cmd, level)
}

// writeInput calls write on another goroutine to fill the process's standard input, and then closes it.
func (p *process) writeInput(write func(io.Writer)) {
	p.inputWriter.Go(func() {
		write(p.in)
		_ = p.in.Close() // The process may have exited.
	})
}

// wait closes the process's input and waits for it to exit. If it failed, the error quotes the end of its standard
// error.
func (p *process) wait() error {
	_ = p.in.Close() // It may be closed already.
	err := p.cmd.Wait()
	if p.inputWriter.Wait(); err != nil {
		return fmt.Errorf("ffmpeg: %w: %s", err, strings.ToValidUTF8(strings.TrimSpace(string(p.stderr.kept)), ""))
	}
	return nil
}

func (p *process) kill() { _, _ = p.cmd.Process.Kill(), p.wait() }

// waitDecoder waits for a decoder whose output has ended. If the decoder failed on bad data from a participant, only
// that track is lost, and there is no error. If it was killed by a signal, the whole job fails.
func (p *process) waitDecoder() error {
	const interrupted = 255 // ffmpeg's exit code after SIGTERM or SIGINT
	err := p.wait()
	if code := p.cmd.ProcessState.ExitCode(); code < 0 || code == interrupted {
		return err
	}
	return nil
}

// MissingFeatures lists the codecs and filter options that composing needs and this ffmpeg lacks. They must be checked
// in advance: a missing decoder looks like bad data in every track, and would produce a blank recording.
func MissingFeatures(ctx context.Context, program string) (lacking []string, err error) {
	for _, check := range []struct {
		args  []string
		needs map[string]string // each feature's name, and the pattern that finds it in the output
	}{
		{[]string{"-encoders"}, map[string]string{"libx264": `(?m)^ \S+ libx264 `, "aac": `(?m)^ \S+ aac `}},
		{[]string{"-decoders"}, map[string]string{"vp8": `(?m)^ \S+ (vp8|libvpx) `, "opus": `(?m)^ \S+ (lib)?opus `}},
		{[]string{"-h", "filter=scale"}, map[string]string{"scale=force_divisible_by": `force_divisible_by`}},
	} {
		listing, err := Job{FFmpeg: program}.run(ctx, check.args...)
		if err != nil {
			return nil, err
		}
		for name, pattern := range check.needs {
			if !regexp.MustCompile(pattern).MatchString(listing) {
				lacking = append(lacking, name)
			}
		}
	}
	slices.Sort(lacking)
	return lacking, nil
}

// run runs ffmpeg to its end, and returns its standard output.
func (j Job) run(ctx context.Context, args ...string) (string, error) {
	p, err := j.start(ctx, args...)
	if err != nil {
		return "", err
	}
	printed, err := io.ReadAll(p.out)
	return string(printed), errors.Join(err, p.wait())
}
