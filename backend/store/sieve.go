package store

import (
	"bytes"
	"hash/crc32"
	"iter"
	"slices"
)

// A sieve is a Bloom filter over the digests of a few records in a row. It holds
// their tags, and every run of up to four bytes in their text, so a search can
// pass over the records that cannot match. It is stored: these numbers are format.
const (
	sieveRecords = 16
	sieveBytes   = 512
	sieveBits    = 12 // in a bit's position
	longestGram  = 4
)

func (t *Table[T]) sieves() string { return t.Name + ".sieve" }

// positions yields the bits that stand for some tags and texts, the most telling first.
func positions(tags, texts [][]byte) iter.Seq[uint32] {
	spread := func(value uint32) uint32 { return value * 0x9e3779b1 >> (32 - sieveBits) }
	return func(yield func(uint32) bool) {
		for _, tag := range tags {
			sum := crc32.ChecksumIEEE(tag)
			for _, salt := range []uint32{1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f} {
				if !yield(spread(sum * salt)) {
					return
				}
			}
		}
		for length := longestGram; length > 0; length-- {
			for _, text := range texts {
				var gram uint32
				for i, b := range text {
					if gram = gram<<8 | uint32(b); i+1 >= length && !yield(spread(gram<<(32-8*length)>>(32-8*length))) {
						return
					}
				}
			}
		}
	}
}

// Sift makes the sieves of all records. A [Migration] calls it for a table that has become Sieved.
func (t *Table[T]) Sift(tx *Tx) error { return t.sift(tx, slices.Collect(t.Select(tx, Filter{}))) }

// sift makes the sieves of those records anew.
func (t *Table[T]) sift(tx *Tx, ids []ID) error {
	if !t.Sieved {
		return nil
	}
	blocks := make([]ID, len(ids))
	for i, id := range ids {
		blocks[i] = id - id%sieveRecords
	}
	slices.Sort(blocks)
	var changes batch
	for _, first := range slices.Compact(blocks) {
		var sieve []byte
		for _, digest := range tx.descending(t.digests(), first, first+sieveRecords) {
			if sieve == nil {
				sieve = make([]byte, sieveBytes)
			}
			head, text, _ := bytes.Cut(digest, []byte(textMark))
			for bit := range positions(bytes.Split(head, []byte(tagMark)), bytes.Fields(text)) {
				sieve[bit/8] |= 1 << (bit % 8)
			}
		}
		if e := (entry{bucket: t.sieves(), key: first.key(), value: sieve}); sieve == nil {
			changes.deletes = append(changes.deletes, e)
		} else {
			changes.puts = append(changes.puts, e)
		}
	}
	return changes.apply(tx)
}

// stretches yields the ranges [from, before) that may hold a filter's records, newest first.
func (t *Table[T]) stretches(tx *Tx, f Filter) iter.Seq2[ID, ID] {
	return func(yield func(from, before ID) bool) {
		var tags [][]byte
		for _, tag := range f.Tags {
			tags = append(tags, []byte(tag))
		}
		switch bits := slices.Collect(positions(tags, f.words())); {
		case f.Among != nil:
			for _, id := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(f.Among)))) {
				if id >= f.From && id < f.before() && !yield(id, id+1) {
					return
				}
			}
		case t.Sieved && len(bits) > 0:
			for first, sieve := range tx.descending(t.sieves(), f.From-f.From%sieveRecords, f.before()) {
				lacks := slices.ContainsFunc(bits, func(bit uint32) bool { return sieve[bit/8]&(1<<(bit%8)) == 0 })
				if !lacks && !yield(max(first, f.From), min(first+sieveRecords, f.before())) {
					return
				}
			}
		default:
			yield(f.From, f.before())
		}
	}
}
