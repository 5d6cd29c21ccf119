package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"meetclub/backend/base/store"
	"meetclub/backend/model/audit"
)

// VerifyAudit runs [audit.Verify] on a data folder, and changes nothing in it. If a server is running on the folder, it
// asks that server to do it. The checkpoint may be empty. keyFile is needed only for a stopped server with a secret key.
func VerifyAudit(ctx context.Context, data, keyFile, checkpoint string) (report audit.Report, err error) {
	link, err := audit.ParseCheckpoint(checkpoint)
	if err != nil {
		return report, errors.New("--checkpoint: give an entry's number, a colon and its hash")
	}
	if err := requireDataFolder(data); err != nil {
		return report, err
	}
	if !Running(data) {
		key, err := ReadSecretKey(keyFile, data)
		if err != nil {
			return report, err
		}
		db, err := store.OpenReadOnly(data)
		if err != nil {
			return report, err
		}
		if err = db.Unlock(key); err == nil {
			err = errors.Join(db.Verify(), requireChain(db))
		}
		if err == nil {
			report, err = audit.Verify(ctx, db, link)
		}
		return report, errors.Join(err, db.Close())
	}
	response, err := callControl(ctx, data, http.MethodGet, "/audit?checkpoint="+url.QueryEscape(checkpoint))
	if err != nil {
		return report, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&report)
	return report, err
}

// requireChain refuses a database from before the audit log was a chain, which would otherwise be reported as broken.
func requireChain(db *store.DB) error {
	const firstChained = 5
	format, err := store.Read(db, store.Value[int]{Name: "format"}.Get)
	if err == nil && format < firstChained {
		return fmt.Errorf("this folder has format %d, whose audit log has no hashes; starting the server on it adds them", format)
	}
	return err
}

func serveVerification(db *store.DB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		checkpoint, err := audit.ParseCheckpoint(r.FormValue("checkpoint"))
		var report audit.Report
		if err == nil {
			report, err = audit.Verify(r.Context(), db, checkpoint)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_ = json.NewEncoder(w).Encode(report) // An error means that the command has disconnected.
	}
}
