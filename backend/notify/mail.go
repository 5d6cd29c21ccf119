package notify

import (
	"context"
	"fmt"
	netmail "net/mail"

	"github.com/wneessen/go-mail"

	"meetclub/backend/fault"
	"meetclub/backend/typed"
)

// MailServer is an SMTP server. With no host, there is no mail.
type MailServer struct {
	Host            string `json:"host" maxLength:"253"`
	Port            int    `json:"port" minimum:"1" maximum:"65535"`
	Security        string `json:"security" enum:"starttls,tls,none"`
	RootCertificate string `json:"rootCertificate"`
	Username        string `json:"username"`
	Password        string `json:"password"`
	From            string `json:"from"`
}

// On reports whether mail is configured.
func (s *MailServer) On() bool { return s.Host != "" }

// Secrets returns the secret fields by name, and where they are sent.
func (s *MailServer) Secrets() (map[string]*string, string) {
	return map[string]*string{"password": &s.Password}, fmt.Sprintln(s.Host, s.Port, s.Security)
}

// Tidy normalises what was typed, and names the first field that is wrong.
func (s *MailServer) Tidy() (err error) {
	if s.Host = typed.Code(s.Host); !s.On() {
		return nil
	}
	if s.From, err = typed.Email(s.From); err != nil {
		return fault.At("from", err)
	}
	_, err = TLS(s.Host, s.RootCertificate)
	return err
}

// Mail is one plain-text message, perhaps with a calendar entry (RFC 6047).
type Mail struct {
	SenderName string `json:"senderName"`
	To         string `json:"to"`
	Subject    string `json:"subject"`
	Text       string `json:"text"`
	Calendar   string `json:"calendar,omitempty"`
	Method     string `json:"method,omitempty"` // the calendar's, which its MIME type repeats
}

// Send delivers m, and returns the server's own words if it fails.
func (s *MailServer) Send(ctx context.Context, m Mail) error {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	message.Subject(typed.Line(m.Subject))
	message.SetBodyString(mail.TypeTextPlain, m.Text)
	if m.Calendar != "" {
		message.AddAlternativeString(mail.ContentType("text/calendar; method="+m.Method), m.Calendar, mail.WithPartEncoding(mail.EncodingB64))
	}
	if err := message.To(m.To); err != nil {
		return err
	}
	message.FromMailAddress(&netmail.Address{Name: typed.Line(m.SenderName), Address: s.From})

	client, err := s.client()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return client.DialAndSendWithContext(ctx, message)
}

func (s *MailServer) client() (*mail.Client, error) {
	secure, err := TLS(s.Host, s.RootCertificate)
	if err != nil {
		return nil, err
	}
	options := []mail.Option{mail.WithPort(s.Port), mail.WithTimeout(timeout), mail.WithTLSConfig(secure)}
	method := mail.SMTPAuthAutoDiscover
	switch s.Security {
	case "tls":
		options = append(options, mail.WithSSL())
	case "none":
		options, method = append(options, mail.WithTLSPolicy(mail.NoTLS)), mail.SMTPAuthLoginNoEnc
	}
	if s.Username != "" {
		options = append(options, mail.WithSMTPAuth(method), mail.WithUsername(s.Username), mail.WithPassword(s.Password))
	}
	return mail.NewClient(s.Host, options...)
}
