package account

// Type is a user's licence.
type Type int

// The types.
const (
	Basic      Type = 1
	Licensed   Type = 2
	OnPremises Type = 3
)

// Capacity is how many people a host's rooms hold.
type Capacity struct{ Meeting, Webinar int }

// Capacity returns the type's limits.
func (t Type) Capacity() Capacity {
	switch t {
	case OnPremises:
		return Capacity{500, 1000}
	case Licensed:
		return Capacity{300, 500}
	default:
		return Capacity{100, 0}
	}
}
