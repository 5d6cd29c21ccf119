package rest

import (
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/fault"
	"meetclub/backend/model/images"
)

var errFileTooLarge = fault.Define(fault.TooLarge, "file_too_large", "文件不能超过 {megabytes} MB", "A file has at most {megabytes} MB")

// Upload declares the file in a form's schema. Its field stays empty: read the file with [Call.File].
type Upload struct {
	File string `json:"file,omitempty" format:"binary"`
}

// File returns the uploaded file of a route that has the option [TakesFile].
func (c *Call) File() ([]byte, error) {
	upload, _, err := c.HTTP.FormFile("file")
	if err != nil {
		return nil, fault.InField("file", fault.ErrRequired)
	}
	defer upload.Close()
	return io.ReadAll(upload)
}

// Image decodes the uploaded file as an avatar or a logo.
func (c *Call) Image() (*images.Image, error) {
	content, err := c.File()
	if err != nil {
		return nil, err
	}
	p, err := images.New(content)
	return p, fault.InField("file", err)
}

// A fileResponse is a download. It does not use the reply envelope.
type fileResponse struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func attach(name, contentType string, content []byte) *fileResponse {
	return &fileResponse{contentType, Attachment(name), content}
}

// Attachment returns the Content-Disposition that makes a browser save a file under a name.
func Attachment(name string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": name})
}

// Download registers a route that responds with a file from memory. See [Handle] for the arguments.
func Download[I any](rt *Router, pattern string, access Access, summary string, contentType string, handler func(*Call, *I) (name string, content []byte, err error)) {
	HandleRaw(rt, pattern, access, summary, func(c *Call, in *I) (*fileResponse, error) {
		name, content, err := handler(c, in)
		return attach(name, contentType, content), err
	}, RespondsWith(contentType))
}

func binary(contentType string) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{contentType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
}

// RespondsWith is the option that describes a route's response as a file of that content type.
func RespondsWith(contentType string) Option {
	return func(_ *Router, op *huma.Operation) {
		op.Responses = map[string]*huma.Response{"200": {Description: "The file", Content: binary(contentType)}}
	}
}

// TakesBytes is the option of a route whose handler reads the raw body from [Call.HTTP].
func TakesBytes(_ *Router, op *huma.Operation) {
	op.RequestBody = &huma.RequestBody{Content: binary(BytesType)}
}

// A StoredFile is an open file, which is closed once it has been sent. Without a name, the browser shows it rather than saving it.
type StoredFile struct {
	Content           *blob.File
	ContentType, Name string
}

// Stream registers a route that responds with a stored file, and supports range requests. See [Handle] for the arguments.
func Stream[I any](rt *Router, pattern string, access Access, summary string, handler func(*Call, *I) (StoredFile, error)) {
	HandleRaw(rt, pattern, access, summary, func(c *Call, in *I) (*huma.StreamResponse, error) {
		file, err := handler(c, in)
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, w := humachi.Unwrap(ctx)
			if w.Header().Set("Content-Type", file.ContentType); file.Name != "" {
				w.Header().Set("Content-Disposition", Attachment(file.Name))
			}
			defer file.Content.Close()
			http.ServeContent(w, r, "", file.Content.Modified, file.Content)
		}}, err
	}, RespondsWith(BytesType))
}

// WorkbookName returns the file name of an export: the name in the caller's language, and today's date.
func (c *Call) WorkbookName(name fault.Text) string {
	return name.In(c.Language) + "-" + c.Now.Format(time.DateOnly) + ".xlsx"
}
