package store

import (
	"bytes"
)

// After lists up to limit records with IDs above id, oldest first. It reads the table itself, and not its digests.
func (t *Table[T]) After(tx *Tx, id ID, limit int) (ids []ID) {
	cursor, ok := tx.cursor(t.Name)
	if !ok {
		return nil
	}
	for k, _ := cursor.Seek((id + 1).key()); k != nil && len(ids) < limit; k, _ = cursor.Next() {
		ids = append(ids, idAtEnd(k))
	}
	return ids
}

// LastID returns the last ID that the table has assigned, even if that record is gone. The next record gets the next.
func (t *Table[T]) LastID(tx *Tx) ID {
	if cursor, ok := tx.cursor(t.Name); ok {
		return ID(cursor.Bucket().Sequence())
	}
	return 0
}

// HasDigest reports whether a record has a digest, without which no list shows it.
func (t *Table[T]) HasDigest(tx *Tx, id ID) bool { return tx.get(t.digestBucket(), id.key()) != nil }

// Amend replaces stored records after a change that affects neither an index nor the digest. It is much faster than
// [Table.Put], which computes those again.
func (t *Table[T]) Amend(tx *Tx, records ...*T) error {
	var changes batch
	for _, record := range records {
		key := t.ID(record).key()
		raw, err := tx.encode(t.Name, key, record)
		if err != nil {
			return err
		}
		changes.puts = append(changes.puts, entry{bucket: t.Name, key: key, value: raw})
	}
	return changes.apply(tx)
}

// EndingWith lists the records whose key ends with one of the suffixes. It reads the whole index, but no record.
func (x Index[T]) EndingWith(tx *Tx, suffixes ...string) (ids []ID) {
	x.scan(tx, "", "\xff", func(entry []byte) bool {
		for _, suffix := range suffixes {
			if bytes.HasSuffix(entry[:len(entry)-idSize-1], []byte(suffix)) {
				ids = append(ids, idAtEnd(entry))
				break
			}
		}
		return true
	})
	return ids
}
