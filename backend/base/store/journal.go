package store

import (
	"encoding/binary"
	"errors"

	"go.etcd.io/bbolt"
)

// A journal lists the writes of one transaction, so that other copies of the database can repeat them. Each is one byte
// for its kind, and then a bucket's name, a key and a value, each preceded by its length as a varint. Nodes of different
// releases exchange journals, so this format is released.
type journal []byte

// The kinds of write.
const (
	putKey      = 'p'
	deleteKey   = 'd'
	setSequence = 's' // The key is the last ID that the bucket has assigned.
)

var errJournal = errors.New("a replicated transaction is malformed")

func (j *journal) record(kind byte, bucket string, key, value []byte) {
	if j == nil {
		return
	}
	*j = append(*j, kind)
	for _, field := range [][]byte{[]byte(bucket), key, value} {
		*j = append(binary.AppendUvarint(*j, uint64(len(field))), field...)
	}
}

func (j journal) replay(tx *bbolt.Tx) error {
	for len(j) > 0 {
		kind := j[0]
		j = j[1:]
		var fields [3][]byte
		for i := range fields {
			length, size := binary.Uvarint(j)
			if size <= 0 || length > uint64(len(j)-size) {
				return errJournal
			}
			fields[i], j = j[size:][:length], j[size:][length:]
		}
		bucket, err := tx.CreateBucketIfNotExists(fields[0])
		switch key, value := fields[1], fields[2]; {
		case err != nil:
		case kind == putKey:
			err = bucket.Put(key, value)
		case kind == deleteKey:
			err = bucket.Delete(key)
		case kind == setSequence && len(key) == idSize:
			err = bucket.SetSequence(uint64(idAtEnd(key)))
		default:
			err = errJournal
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A writableBucket is the only way in which a transaction changes anything, so its journal misses no write.
type writableBucket struct {
	name    string
	bolt    *bbolt.Bucket
	journal *journal
}

func (tx *Tx) writable(name string) (writableBucket, error) {
	bucket, err := tx.bolt.CreateBucketIfNotExists([]byte(name))
	return writableBucket{name, bucket, tx.journal}, err
}

func (b writableBucket) put(key, value []byte) error {
	b.journal.record(putKey, b.name, key, value)
	return b.bolt.Put(key, value)
}

func (b writableBucket) delete(key []byte) error {
	b.journal.record(deleteKey, b.name, key, nil)
	return b.bolt.Delete(key)
}

func (b writableBucket) nextID() (ID, error) {
	next, err := b.bolt.NextSequence()
	b.journal.record(setSequence, b.name, ID(next).key(), nil)
	return ID(next), err
}
