package dialplan

import (
	"errors"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// PromptKey names one prompt in one language.
type PromptKey struct {
	Language fault.Language `json:"language" path:"language" enum:"zh-cn,en"`
	Name     string         `json:"name" path:"name"`
}

func (k PromptKey) String() string { return string(k.Language) + "/" + k.Name }

// A prompt is a recording that takes the place of a built-in one.
type prompt struct {
	ID store.ID `json:"id"`
	PromptKey
	WAV []byte `json:"wav"`
}

var (
	errNoPrompt = errors.New("no such prompt")
	promptByKey = store.Index[prompt]{Name: "prompts.key", Key: func(p *prompt) string { return p.String() }}
	prompts     = store.Table[prompt]{Name: "prompts", ID: func(p *prompt) *store.ID { return &p.ID }, ErrNotFound: errNoPrompt, Indexes: []store.Index[prompt]{promptByKey}}
)

// Replaced reports whether an administrator has replaced the prompt.
func (k PromptKey) Replaced(tx *store.Tx) bool { return promptByKey.Has(tx, k.String()) }

// Replacement returns the administrators' own recording, or nil.
func (k PromptKey) Replacement(tx *store.Tx) ([]byte, error) {
	found, err := prompts.Find(tx, promptByKey, k.String())
	if errors.Is(err, errNoPrompt) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return found.WAV, nil
}

// Replace stores a recording, or with nil brings the built-in one back.
func (k PromptKey) Replace(tx *store.Tx, wav []byte) error {
	if err := prompts.Delete(tx, slices.Collect(promptByKey.IDs(tx, k.String()))...); err != nil || wav == nil {
		return err
	}
	return prompts.Put(tx, &prompt{PromptKey: k, WAV: wav})
}
