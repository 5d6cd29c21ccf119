package store

import "fmt"

const valuesBucket = "values"

// Value is a single named record. In a sealed database it is encrypted.
type Value[T any] struct {
	Name string
	// Default, if set, supplies the value before the first Put. It also fills the fields that are missing from a
	// value that an older release stored.
	Default func() T
}

// Get reads the value.
func (v Value[T]) Get(tx *Tx) (value T, err error) {
	if v.Default != nil {
		value = v.Default()
	}
	if raw := tx.get(valuesBucket, []byte(v.Name)); raw != nil {
		if err := tx.decode(valuesBucket, []byte(v.Name), raw, &value); err != nil {
			return value, fmt.Errorf("decoding %s: %w", v.Name, err)
		}
	}
	return value, nil
}

// Put replaces the value.
func (v Value[T]) Put(tx *Tx, value T) error {
	raw, err := tx.encode(valuesBucket, []byte(v.Name), value)
	if err != nil {
		return err
	}
	bucket, err := tx.writable(valuesBucket)
	if err != nil {
		return err
	}
	return bucket.put([]byte(v.Name), raw)
}
