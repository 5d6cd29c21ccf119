package livekit

import (
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/livekit/protocol/auth"
	lk "github.com/livekit/protocol/livekit"

	"meetclub/backend/media"
)

// permission converts a grant to LiveKit's permissions. A peer who may publish nothing is hidden, so that LiveKit does
// not announce a webinar's attendees to each other. A peer who may speak may also send data, with which the console
// announces a speaker in a large room.
func permission(grant media.Grant) *lk.ParticipantPermission {
	var sources []lk.TrackSource
	if grant.Microphone {
		sources = append(sources, lk.TrackSource_MICROPHONE)
	}
	if grant.Camera {
		sources = append(sources, lk.TrackSource_CAMERA)
	}
	if grant.Screen {
		sources = append(sources, lk.TrackSource_SCREEN_SHARE, lk.TrackSource_SCREEN_SHARE_AUDIO)
	}
	sends := len(sources) > 0 // To LiveKit, an empty list would mean every source.
	return &lk.ParticipantPermission{CanSubscribe: true, CanPublish: sends, CanPublishSources: sources, CanPublishData: grant.Microphone, Hidden: !sends}
}

func grantOf(p *lk.ParticipantPermission) media.Grant {
	may := func(source lk.TrackSource) bool { return slices.Contains(p.GetCanPublishSources(), source) }
	return media.Grant{Microphone: may(lk.TrackSource_MICROPHONE), Camera: may(lk.TrackSource_CAMERA), Screen: may(lk.TrackSource_SCREEN_SHARE)}
}

// ticketClaims identify a peer, and which of its tickets this is. LiveKit gives connected clients refreshed tokens with
// the same three claims, so those tokens work as tickets too.
type ticketClaims struct {
	room   media.RoomID
	peer   media.PeerID
	serial string
}

// ticket signs a token without any permission. Our proxy accepts it, but LiveKit itself does not. It holds no time, so
// every server makes the same token from the same claims, and a client that is sent it again keeps its connection.
func (e *Engine) ticket(claims ticketClaims) (media.Ticket, error) {
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{
		"iss": e.Key, "sub": claims.peer, "metadata": claims.serial, "video": auth.VideoGrant{Room: string(claims.room)},
	}).SignedString([]byte(e.Secret))
	return media.Ticket{Engine: Name, URL: media.Path, Token: token, Serial: claims.serial}, err
}

// joinToken signs the token that the proxy sends to LiveKit in place of the client's ticket.
func (e *Engine) joinToken(claims ticketClaims, grant media.Grant) (string, error) {
	video := &auth.VideoGrant{RoomJoin: true, Room: string(claims.room)}
	video.UpdateFromPermission(permission(grant))
	return auth.NewAccessToken(e.Key, e.Secret).SetIdentity(string(claims.peer)).SetMetadata(claims.serial).SetVideoGrant(video).SetValidFor(time.Minute).ToJWT()
}

// parseTicket verifies a ticket's signature. It ignores the expiry, because a ticket is valid until it is revoked or
// replaced.
func (e *Engine) parseTicket(token string) (ticketClaims, error) {
	var claims struct {
		jwt.RegisteredClaims
		Metadata string
		Video    struct{ Room media.RoomID }
	}
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return []byte(e.Secret), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithoutClaimsValidation())
	return ticketClaims{claims.Video.Room, media.PeerID(claims.Subject), claims.Metadata}, err
}
