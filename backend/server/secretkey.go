package server

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/webhook"
	"meetclub/backend/server/cluster"
)

// secretTables are the tables whose records a secret key encrypts. It also encrypts every [store.Value], which is where
// the settings and the server's own keys are. A database remembers the list that it was sealed with.
var secretTables = []string{account.Users.Name, webhook.Endpoints.Name}

// ErrKeyInDataFolder refuses a secret key that anyone with a copy of the data folder would have too.
var ErrKeyInDataFolder = errors.New("it is inside the data folder, where it protects nothing; keep it somewhere else")

// maxKeyFile is how many bytes of a key's file are read. A key has 84.
const maxKeyFile = 1024

// NewSecretKey writes a new key into a file that does not exist yet.
func NewSecretKey(file string) error {
	created, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(created, store.NewKeyText())
	if err := errors.Join(err, created.Sync(), created.Close()); err != nil {
		return errors.Join(err, os.Remove(file))
	}
	return nil
}

// ReadSecretKey reads the key for a data folder. It returns nil if file is empty.
func ReadSecretKey(file, data string) (*store.Key, error) {
	if file == "" {
		return nil, nil
	} else if strings.HasPrefix(file, store.KeyPrefix) {
		return nil, errors.New("--secret-key takes the name of the key's file, and not the key")
	}
	opened, err := os.Open(file)
	if err != nil {
		return nil, fmt.Errorf("secret key: %w", err)
	}
	defer opened.Close()
	if isInside(file, data) {
		return nil, fmt.Errorf("secret key %s: %w", file, ErrKeyInDataFolder)
	}
	text, err := io.ReadAll(io.LimitReader(opened, maxKeyFile))
	if err != nil {
		return nil, fmt.Errorf("secret key: %w", err)
	}
	key, err := store.ParseKey(string(text))
	if err != nil {
		return nil, fmt.Errorf("secret key %s: %w", file, err)
	}
	return key, nil
}

// isInside reports whether a file, or what it links to, is somewhere beneath a folder.
func isInside(file, folder string) bool {
	wanted, err := os.Stat(folder)
	if err != nil {
		return false
	}
	named, _ := filepath.Abs(file)
	resolved, _ := filepath.EvalSymlinks(named)
	for _, path := range []string{named, resolved} {
		for ; path != "" && path != filepath.Dir(path); path = filepath.Dir(path) {
			if parent, err := os.Stat(filepath.Dir(path)); err == nil && os.SameFile(parent, wanted) {
				return true
			}
		}
	}
	return false
}

// openDatabase opens the database of a stopped server, for a command that writes to it.
func openDatabase(data, keyFile string) (*store.DB, error) {
	if cluster.IsNode(data) {
		return nil, fmt.Errorf("data folder %s: %w", data, errIsNode)
	}
	key, err := ReadSecretKey(keyFile, data)
	if err != nil {
		return nil, err
	}
	return store.OpenWithKey(data, Migrations, key)
}

// openForServing opens the database. Given a key for one that is not sealed yet, it seals it first.
func openForServing(config Config) (*store.DB, error) {
	key, err := ReadSecretKey(config.SecretKey, config.Data)
	if err != nil {
		return nil, err
	}
	db, err := store.OpenWithKey(config.Data, Migrations, key)
	if err != nil || key == nil || db.Sealed() {
		return db, err
	}
	if err := rekey(db, config.Data, key); err != nil {
		return nil, fmt.Errorf("encrypting the stored secrets: %w", err)
	}
	config.Log.Warn("the stored secrets are now encrypted; keep a copy of the key, and remember that earlier backups still hold them unencrypted", "key", config.SecretKey)
	return store.OpenWithKey(config.Data, Migrations, key)
}

// rekey closes db. It also removes the copy of the database that a crash during a backup's trial may have left.
func rekey(db *store.DB, data string, key *store.Key) error {
	if err := os.RemoveAll(filepath.Join(data, trialFolder)); err != nil {
		return errors.Join(err, db.Close())
	}
	return db.Rekey(key, secretTables)
}

// ChangeSecretKey encrypts the secrets of a stopped server with the key in newFile, or decrypts them if newFile is
// empty. file has their present key, if they have one.
func ChangeSecretKey(data, file, newFile string) error {
	if err := requireDataFolder(data); err != nil {
		return err
	}
	key, err := ReadSecretKey(newFile, data)
	if err != nil {
		return err
	}
	db, err := openDatabase(data, file)
	if errors.Is(err, store.ErrInUse) {
		return fmt.Errorf("%w; stop the server first", err)
	} else if err != nil {
		return err
	}
	return rekey(db, data, key)
}

// CheckSecretKey reports whether the secrets of a stopped server are encrypted, and fails as serve would if the key in
// file does not open them. It writes nothing.
func CheckSecretKey(data, file string) (sealed bool, err error) {
	key, err := ReadSecretKey(file, data)
	if err != nil || requireDataFolder(data) != nil {
		return false, err
	}
	db, err := store.OpenReadOnly(data)
	if err != nil {
		return false, err
	}
	err = db.Unlock(key)
	return db.Sealed(), errors.Join(err, db.Close())
}
