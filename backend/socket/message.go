package socket

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"meetclub/backend/limit"
)

// ErrMalformed is returned for a frame that is not in the catalogue.
var ErrMalformed = errors.New("malformed message")

// A Message is a struct that travels as {"type": Type(), "data": {…}}.
type Message interface{ Type() string }

// Catalogue lists the messages of one direction of a protocol, by their zero values.
type Catalogue []Message

type frame[T any] struct {
	Type string `json:"type"`
	Data T      `json:"data"`
}

func encode(m Message) ([]byte, error) { return json.Marshal(frame[Message]{m.Type(), m}) }

// Decode returns the message in raw as a value of its catalogued type.
func (c Catalogue) Decode(raw []byte) (Message, error) {
	var f frame[json.RawMessage]
	if err := limit.Unmarshal(raw, &f); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	for _, known := range c {
		if known.Type() != f.Type {
			continue
		}
		value := reflect.New(reflect.TypeOf(known))
		if f.Data != nil {
			if err := json.Unmarshal(f.Data, value.Interface()); err != nil {
				return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
			}
		}
		message, _ := reflect.TypeAssert[Message](value.Elem())
		return message, nil
	}
	return nil, fmt.Errorf("%w: unknown type %.32q", ErrMalformed, f.Type)
}
