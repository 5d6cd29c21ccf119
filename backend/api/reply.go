package api

import (
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"meetclub/backend/fault"
)

// statuses is the one table from codes to HTTP statuses. A refusal is never
// 403, because the console signs out on that.
var statuses = map[fault.Code]int{
	fault.NoSession:      http.StatusUnauthorized,
	fault.SessionExpired: http.StatusUnauthorized,
	fault.Forbidden:      http.StatusUnauthorized,
	fault.Forgery:        http.StatusForbidden,
	fault.WrongPassword:  http.StatusBadRequest,
	fault.Locked:         http.StatusBadRequest,
	fault.CaptchaNeeded:  http.StatusBadRequest,
	fault.WrongCaptcha:   http.StatusBadRequest,
	fault.Upstream:       http.StatusBadGateway,
	fault.Invalid:        http.StatusBadRequest,
	fault.NotFound:       http.StatusNotFound,
	fault.TooLarge:       http.StatusRequestEntityTooLarge,
	fault.TooMany:        http.StatusTooManyRequests,
	fault.Internal:       http.StatusInternalServerError,
}

var (
	errNoRoute    = fault.Define(fault.NotFound, "no_route", "接口不存在", "There is no such route")
	errTooLarge   = fault.Define(fault.TooLarge, "too_large", "请求内容过大", "The request is too large")
	errParameter  = fault.Define(fault.Invalid, "bad_parameter", "参数不正确（{detail}）", "Bad parameter: {detail}")
	errUnexpected = fault.Define(fault.Invalid, "unknown_field", "不支持此字段", "There is no such field")
)

// reply is the envelope of a success.
type reply[T any] struct {
	Code string `json:"code" enum:"00000"`
	Msg  string `json:"msg"`
	Data T      `json:"data"`
}

func succeed[T any](data T, lang fault.Language) reply[T] {
	return reply[T]{Code: "00000", Msg: fault.Say("成功", "OK").In(lang), Data: data}
}

// problem is the envelope of an error.
type problem struct {
	Code         fault.Code `json:"code"`
	Reason       string     `json:"reason" doc:"A stable name, finer than the code."`
	Field        string     `json:"field" doc:"The input at fault, or empty."`
	Msg          string     `json:"msg" doc:"In the language of Accept-Language. It names the field."`
	ErrorMessage string     `json:"errorMessage" doc:"The same without the field's name."`
}

func (p *problem) Error() string  { return p.Msg }
func (p *problem) GetStatus() int { return statuses[p.Code] }

func newProblem(err error, lang fault.Language) *problem {
	known := fault.From(err)
	p := &problem{Code: known.Code, Reason: known.Reason, Field: known.Field, ErrorMessage: known.Message(lang)}
	if p.Msg = p.ErrorMessage; p.Field != "" {
		p.Msg = p.Field + ": " + p.Msg
	}
	return p
}

func (a *API) problem(r *http.Request, err error) *problem {
	a.logIfOurs(r, err)
	return newProblem(err, language(r))
}

func (a *API) logIfOurs(r *http.Request, err error) {
	if fault.From(err).Code == fault.Internal {
		a.Log.Error("request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	}
}

// refuse answers with an error where huma does not.
func (a *API) refuse(w http.ResponseWriter, r *http.Request, err error) {
	a.logIfOurs(r, err)
	Refuse(w, r, err)
}

// Refuse answers with the envelope of an error.
func Refuse(w http.ResponseWriter, r *http.Request, err error) {
	p := newProblem(err, language(r))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.GetStatus())
	_ = json.NewEncoder(w).Encode(p) // the caller has gone
}

// huma reports its own refusals through these two variables.
func init() {
	huma.NewError = func(status int, msg string, errs ...error) huma.StatusError {
		return newProblem(fromHuma(status, msg, errs), fault.English)
	}
	huma.NewErrorWithContext = func(ctx huma.Context, status int, msg string, errs ...error) huma.StatusError {
		return newProblem(fromHuma(status, msg, errs), fault.Negotiate(ctx.Header("Accept-Language")))
	}
}

var missingProperty = regexp.MustCompile(`^expected required property (\S+)`)

func fromHuma(status int, msg string, errs []error) error {
	detail, found := errors.AsType[*huma.ErrorDetail](errors.Join(errs...))
	switch {
	case status == http.StatusRequestEntityTooLarge:
		return errTooLarge
	case status >= http.StatusInternalServerError:
		return fault.ErrInternal
	case !found:
		return errParameter.With("detail", msg)
	}
	_, field, _ := strings.Cut(detail.Location, ".") // after "body" or "query"
	if match := missingProperty.FindStringSubmatch(detail.Message); match != nil {
		return fault.At(strings.TrimPrefix(field+"."+match[1], "."), fault.ErrRequired)
	}
	if detail.Message == "unexpected property" {
		return fault.At(field, errUnexpected)
	}
	return fault.At(field, errParameter.With("detail", translate(detail.Message)))
}

// inChinese has the starts of huma's messages, the longer first.
var inChinese = [][2]string{
	{"expected number >= ", "不能小于 "}, {"expected number <= ", "不能大于 "}, {"expected length >= ", "字符数不能少于 "}, {"expected length <= ", "字符数不能超过 "},
	{"expected array length >= ", "项数不能少于 "}, {"expected array length <= ", "项数不能超过 "}, {"expected value to be one of ", "只能是 "},
	{"expected string to be ", "格式应为 "}, {"expected string", "应为文本"}, {"expected number", "应为数字"}, {"expected integer", "应为整数"},
	{"expected boolean", "应为 true 或 false"}, {"expected array", "应为列表"}, {"expected object", "应为对象"},
	{"invalid integer", "应为整数"}, {"invalid boolean", "应为 true 或 false"}, {"invalid date/time for format ", "时间格式应如 "},
	{"required query parameter is missing", "不能为空"},
}

func translate(message string) fault.Text {
	for _, pair := range inChinese {
		if rest, found := strings.CutPrefix(message, pair[0]); found {
			return fault.Say(pair[1]+rest, message)
		}
	}
	return fault.Verbatim(message)
}
