package backup

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"filippo.io/age"
)

// Errors from restoring an encrypted backup.
var (
	ErrIdentityNeeded = errors.New("it is encrypted; name the file of its private key with --identity")
	ErrWrongIdentity  = errors.New("it is encrypted to other keys than those in --identity")
)

// ageMagic is the first line of every age file.
const ageMagic = "age-encryption.org/v1\n"

// markerType names an empty stanza at the start of the age header. It tells a backup from any other age file, which
// must not be overwritten. Readers skip the stanzas that they do not know.
const markerType = "meetclub-backup"

// A marker is the recipient that adds that stanza. age demands that all recipients have the same labels.
type marker struct{ labels []string }

func (marker) Wrap([]byte) ([]*age.Stanza, error) { return []*age.Stanza{{Type: markerType}}, nil }

func (m marker) WrapWithLabels(fileKey []byte) ([]*age.Stanza, []string, error) {
	stanzas, err := m.Wrap(fileKey)
	return stanzas, m.labels, err
}

func isPostQuantum(recipients []age.Recipient) bool {
	_, hybrid := recipients[0].(*age.HybridRecipient)
	return hybrid
}

type unencrypted struct{ io.Writer }

func (unencrypted) Close() error { return nil }

// encrypt returns a writer that encrypts to the recipients, if there are any. Closing it writes the last chunk.
func encrypt(w io.Writer, recipients []age.Recipient) (io.WriteCloser, error) {
	if len(recipients) == 0 {
		return unencrypted{w}, nil
	}
	var first marker
	if isPostQuantum(recipients) {
		first.labels = []string{"postquantum"}
	}
	return age.Encrypt(w, append([]age.Recipient{first}, recipients...)...)
}

// withThrowawayKey adds a recipient whose private key exists only in memory. With it, a server that holds none of the
// real private keys can read back what it has just written.
func withThrowawayKey(recipients []age.Recipient) ([]age.Recipient, []age.Identity, error) {
	if len(recipients) == 0 {
		return nil, nil, nil
	}
	if isPostQuantum(recipients) {
		identity, err := age.GenerateHybridIdentity()
		if err != nil {
			return nil, nil, err
		}
		return append(slices.Clip(recipients), identity.Recipient()), []age.Identity{identity}, nil
	}
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, nil, err
	}
	return append(slices.Clip(recipients), identity.Recipient()), []age.Identity{identity}, nil
}

func startsWith(source *bufio.Reader, prefix string) bool {
	start, _ := source.Peek(len(prefix)) // A shorter file does not match.
	return string(start) == prefix
}

// decrypt returns the content of an age file, and any other file as it is.
func decrypt(source io.Reader, identities []age.Identity) (io.Reader, error) {
	buffered := bufio.NewReader(source)
	if !startsWith(buffered, ageMagic) {
		return buffered, nil
	} else if len(identities) == 0 {
		return nil, ErrIdentityNeeded
	}
	plain, err := age.Decrypt(buffered, identities...)
	if _, unmatched := errors.AsType[*age.NoIdentityMatchError](err); unmatched {
		return nil, ErrWrongIdentity
	}
	return plain, err
}

// ReadIdentities reads the private keys in a file that age-keygen wrote.
func ReadIdentities(path string) ([]age.Identity, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	identities, err := age.ParseIdentities(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not a private key as age-keygen writes it, without a passphrase (%w)", path, err)
	}
	return identities, nil
}
