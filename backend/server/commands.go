package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"filippo.io/age"

	"meetclub/backend/base/store"
	"meetclub/backend/server/backup"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/backups"
)

// maxRecipients is how many public keys one backup may be encrypted to.
const maxRecipients = 20

// A KeyFile names a file with a key that a command may need. An empty name stands for none.
type KeyFile func(*keyFiles)

type keyFiles struct{ secretKey, identity string }

// WithSecretKey names the key that the stored secrets are encrypted with.
func WithSecretKey(file string) KeyFile { return func(k *keyFiles) { k.secretKey = file } }

// WithIdentity names the private key of an encrypted backup.
func WithIdentity(file string) KeyFile { return func(k *keyFiles) { k.identity = file } }

func collect(files []KeyFile) (keys keyFiles) {
	for _, set := range files {
		set(&keys)
	}
	return keys
}

func requireDataFolder(data string) error {
	if _, err := os.Stat(filepath.Join(data, store.FileName)); err != nil {
		return fmt.Errorf("%s is not a MeetClub data folder: %w", data, err)
	}
	return nil
}

// ResetPassword runs [auth.RecoverAccount] on a data folder. If a server is running on the folder, it asks that
// server to do it, and needs no key.
func ResetPassword(data, address string, keys ...KeyFile) (recovered auth.RecoveredAccount, err error) {
	if err := requireDataFolder(data); err != nil {
		return recovered, err
	}
	if !Running(data) {
		db, err := openDatabase(data, collect(keys).secretKey)
		if err != nil {
			return recovered, err
		}
		recovered, err = auth.RecoverAccount(db, address, time.Now())
		return recovered, errors.Join(err, db.Close())
	}
	response, err := callControl(context.Background(), data, http.MethodPost, "/rescue?address="+url.QueryEscape(address))
	if err != nil {
		return recovered, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&recovered)
	return recovered, err
}

// Backup writes a backup of a data folder to file. If a server is running on the folder, that server supplies the
// database snapshot. The file is encrypted to the age public keys, if there are any.
func Backup(ctx context.Context, data, file string, recordings bool, publicKeys ...string) error {
	if err := requireDataFolder(data); err != nil {
		return err
	}
	if len(publicKeys) > maxRecipients {
		return fmt.Errorf("--recipient: give at most %d", maxRecipients)
	}
	options := backup.Options{Data: data, Folders: backedUpFolders(recordings)}
	for i, text := range publicKeys {
		recipient, err := backups.ParseRecipient(text)
		if err != nil {
			// The text is not quoted, because it may be a private key.
			return fmt.Errorf("--recipient number %d is not an age public key, which starts with age1", i+1)
		}
		options.Recipients = append(options.Recipients, recipient)
	}
	options.Snapshot = func(open func(size int64) (io.Writer, error)) error {
		if !Running(data) {
			db, err := store.OpenReadOnly(data)
			if err != nil {
				return err
			}
			return errors.Join(db.Snapshot(open), db.Close())
		}
		response, err := callControl(ctx, data, http.MethodGet, "/database")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		w, err := open(response.ContentLength)
		if err == nil {
			_, err = io.Copy(w, response.Body)
		}
		return err
	}
	err := backup.Write(ctx, file, options)
	if errors.Is(err, ErrServerStopped) {
		return cmp.Or(ctx.Err(), fmt.Errorf("no backup was made, because %w; %s is unchanged, so run this again, with the server running or stopped", err, file))
	}
	return err
}

func backedUpFolders(recordings bool) []string {
	if recordings {
		return []string{tlsFolder, "recordings"}
	}
	return []string{tlsFolder}
}

// Restore unpacks a backup into a folder that is empty or does not exist yet, and migrates and verifies its
// database. A sealed database is restored without its key too, and is then migrated when a server opens it.
func Restore(ctx context.Context, data, file string, keys ...KeyFile) error {
	if Running(data) {
		return fmt.Errorf("data folder %s: %w", data, store.ErrInUse)
	}
	files := collect(keys)
	key, err := ReadSecretKey(files.secretKey, data)
	if err != nil {
		return err
	}
	var identities []age.Identity
	if files.identity != "" {
		if identities, err = backup.ReadIdentities(files.identity); err != nil {
			return fmt.Errorf("--identity: %w", err)
		}
	}
	return backup.Restore(ctx, file, data, identities, func() error {
		db, err := store.OpenWithKey(data, Migrations, key)
		if errors.Is(err, store.ErrKeyNeeded) {
			db, err = store.OpenReadOnly(data)
		}
		if err != nil {
			return err
		}
		return errors.Join(db.Verify(), db.CheckFormat(Migrations), db.Close())
	})
}
