package store

import (
	"encoding/json"
	"errors"
	"slices"

	"go.etcd.io/bbolt"
)

// A sealed database encrypts every [Value] but its format, and the records of the tables that were named to
// [DB.Rekey]. Indexes and digests are not encrypted, so look-ups and searches cost what they do without a key.
//
// The names of those tables are kept in a header, which is encrypted too. Decrypting it is the test of a key.
const sealBucket, sealHeader = "seal", "tables"

// Errors from opening a sealed database.
var (
	ErrKeyNeeded = errors.New("its secrets are encrypted; name the key's file with --secret-key")
	ErrWrongKey  = errors.New("its secrets are encrypted with another key than the one in --secret-key")
)

// A seal encrypts and decrypts the records of one database. The nil seal leaves them as they are.
type seal struct {
	key    *Key
	tables []string
}

// Sealed reports whether the database's secrets are encrypted.
func (db *DB) Sealed() bool { return db.seal != nil }

// Key returns the key of a sealed database, or else nil.
func (db *DB) Key() *Key {
	if db.seal == nil {
		return nil
	}
	return db.seal.key
}

// Unlock checks key against the database, and uses it from then on. A database that is not sealed needs no key, and
// ignores one. Only [OpenReadOnly] returns a database that has yet to be unlocked.
func (db *DB) Unlock(key *Key) error {
	return db.View(func(tx *Tx) error {
		header := tx.get(sealBucket, []byte(sealHeader))
		if header == nil {
			return nil
		} else if key == nil {
			return ErrKeyNeeded
		}
		tables, err := key.decrypt(header, place(sealBucket, []byte(sealHeader)))
		if err != nil {
			return ErrWrongKey
		}
		db.seal = &seal{key: key}
		return json.Unmarshal(tables, &db.seal.tables)
	})
}

func (s *seal) writeHeader(tx *bbolt.Tx) error {
	if s == nil {
		return nil
	}
	tables, err := json.Marshal(s.tables)
	if err != nil {
		return err
	}
	bucket, err := tx.CreateBucket([]byte(sealBucket))
	if err != nil {
		return err
	}
	return bucket.Put([]byte(sealHeader), s.key.encrypt(tables, place(sealBucket, []byte(sealHeader))))
}

func place(bucket string, key []byte) []byte { return append([]byte(bucket+"\x00"), key...) }

func (s *seal) covers(bucket string, key []byte) bool {
	return s != nil && (bucket == valuesBucket && string(key) != formatName || slices.Contains(s.tables, bucket))
}

// wrap turns a record's JSON into what is stored.
func (s *seal) wrap(bucket string, key, plain []byte) []byte {
	if !s.covers(bucket, key) {
		return plain
	}
	return s.key.encrypt(plain, place(bucket, key))
}

// unwrap turns what is stored into a record's JSON.
func (s *seal) unwrap(bucket string, key, stored []byte) ([]byte, error) {
	if !s.covers(bucket, key) {
		return stored, nil
	}
	return s.key.decrypt(stored, place(bucket, key))
}

func (tx *Tx) encode(bucket string, key []byte, record any) ([]byte, error) {
	plain, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	return tx.seal.wrap(bucket, key, plain), nil
}

func (tx *Tx) decode(bucket string, key, stored []byte, record any) error {
	plain, err := tx.seal.unwrap(bucket, key, stored)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, record)
}
