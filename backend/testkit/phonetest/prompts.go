package phonetest

import (
	"bytes"
	"mime/multipart"

	"meetclub/backend/testkit/apitest"
)

// UploadPrompt replaces a prompt such as en/welcome.
func UploadPrompt(c *apitest.Client, key string, wav []byte) apitest.Reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", "prompt.wav")
	_, _ = file.Write(wav)
	_ = form.Close()
	return c.Raw("POST /telephone/prompts/"+key, form.FormDataContentType(), body.Bytes())
}
