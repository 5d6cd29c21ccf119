package typed

import (
	"net/url"
	"strings"

	"meetclub/backend/fault"
)

// ErrOrigin refuses a server address that links could not start with.
var ErrOrigin = fault.Define(fault.Invalid, "bad_origin", "请填写 https://meet.example.com 这样的地址，不带路径", "Give an address such as https://meet.example.com, with no path")

// Origin returns a server's address as a browser writes it in the Origin
// header. A bare host means HTTPS, and "" stays "".
func Origin(text string) (string, error) {
	if text = strings.ToLower(Code(text)); text == "" {
		return "", nil
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil {
		return "", ErrOrigin
	}
	defaultPort, known := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	if !known || u.Hostname() == "" || strings.TrimSuffix(text, "/") != u.Scheme+"://"+u.Host {
		return "", ErrOrigin
	}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPort), nil
}
