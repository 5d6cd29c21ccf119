package adminapi

import (
	"cmp"

	"meetclub/backend/api/rest"
	"meetclub/backend/workflow/system"
)

func (h *Handlers) securityRoutes() {
	rest.Handle(h.Router, "GET /security", rest.Records, "Read the state of each security control, and what the level 3 preset would change", h.readSecurity)
	rest.Handle(h.Router, "POST /security/preset", rest.Admins, "Apply the level 3 preset, which only tightens", h.applyPreset)
}

type securityReview struct {
	Controls      []system.Safeguard `json:"controls"`
	PresetChanges []string           `json:"presetChanges" doc:"Each as “setting: old → new”."`
}

func (h *Handlers) readSecurity(c *rest.Call, _ *rest.None) (securityReview, error) {
	controls, controlsErr := h.System.Review(c.Origin, c.Now)
	changes, changesErr := h.System.PreviewLevel3(c.Caller())
	return securityReview{controls, inLanguage(changes, c.Language)}, cmp.Or(controlsErr, changesErr)
}

func (h *Handlers) applyPreset(c *rest.Call, in *rest.None) (securityReview, error) {
	if err := h.System.ApplyLevel3(c.Caller()); err != nil {
		return securityReview{}, err
	}
	return h.readSecurity(c, in)
}
