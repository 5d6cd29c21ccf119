package telephone

import (
	"errors"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/media/phone"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/workflow"
)

var errNoPrompt = fault.Define(fault.NotFound, "prompt_not_found", "没有这条提示音", "There is no such prompt")

// PromptInfo describes one prompt in one language.
type PromptInfo struct {
	dialplan.PromptKey
	Text     string `json:"text" doc:"What the built-in one says."`
	Replaced bool   `json:"replaced"`
}

func listPrompts(tx *store.Tx) (all []PromptInfo) {
	for _, language := range []fault.Language{fault.Chinese, fault.English} {
		for _, prompt := range phone.Prompts() {
			key := dialplan.PromptKey{Language: language, Name: prompt.Name}
			all = append(all, PromptInfo{key, prompt.Text.In(language), key.Replaced(tx)})
		}
	}
	return all
}

func checkPrompt(by workflow.Caller, key dialplan.PromptKey) error {
	if err := by.Require(account.Admin); err != nil {
		return err
	} else if !slices.ContainsFunc(phone.Prompts(), func(p phone.Prompt) bool { return p.Name == key.Name }) {
		return errNoPrompt
	}
	return nil
}

// sound returns a prompt's samples, which nobody may modify. They are decoded at their first use.
func (s *Service) sound(key dialplan.PromptKey) ([]int16, error) {
	s.soundsMu.Lock()
	defer s.soundsMu.Unlock()
	if known := s.sounds[key]; known != nil {
		return known, nil
	}
	wav, err := store.Read(s.DB, key.Replacement)
	if err != nil {
		return nil, err
	}
	if wav != nil {
		s.sounds[key], err = phone.ReadWAV(wav)
	} else {
		s.sounds[key], err = phone.BuiltIn(key.Name, key.Language)
	}
	return s.sounds[key], err
}

// Prompt returns a prompt as a WAV file.
func (s *Service) Prompt(by workflow.Caller, key dialplan.PromptKey) ([]byte, error) {
	if err := checkPrompt(by, key); err != nil {
		return nil, err
	}
	samples, err := s.sound(key)
	return phone.WAV(samples), err
}

// ReplacePrompt stores a WAV file in place of a prompt. With nil, the built-in one is used again.
func (s *Service) ReplacePrompt(by workflow.Caller, key dialplan.PromptKey, wav []byte) (Overview, error) {
	if err := checkPrompt(by, key); err != nil {
		return Overview{}, err
	}
	what := fault.NewText("恢复默认提示音", "Restored a prompt")
	if wav != nil {
		samples, err := phone.ReadWAV(wav)
		if err != nil {
			return Overview{}, fault.InField("file", err)
		}
		wav, what = phone.WAV(samples), fault.NewText("替换提示音", "Replaced a prompt")
	}
	err := s.DB.Update(func(tx *store.Tx) error {
		return errors.Join(key.Replace(tx, wav), by.Actor().Log(tx, audit.ChangedSettings, "", title, audit.Detail(what, fault.Untranslated(key.String()))))
	})
	if err != nil {
		return Overview{}, err
	}
	s.soundsMu.Lock()
	delete(s.sounds, key)
	s.soundsMu.Unlock()
	return s.Overview(by)
}
