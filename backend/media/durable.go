package media

// Durable is implemented by an engine that forwards media on other machines. Its rooms outlive this process, so a call
// can go on while one server stops and the next takes over.
type Durable interface {
	// Fence sets a check that must pass before each change at the engine, so that a server which has been replaced
	// cannot disturb its successor's rooms. Call it before any room is opened.
	Fence(inCharge func() error)
	// Adopt takes over a room that an earlier server has opened, and returns the same tickets that its holders have. It
	// does not wait for the engine. Soon afterwards everyone else is evicted, the earlier server's taps too.
	Adopt(RoomID, []Holder) (Room, map[PeerID]Ticket)
	// Release lets go of a room in place of [Room.Close]. Its taps and its signalling end, and its peers stay connected.
	Release(RoomID)
}

// A Holder is a peer whose ticket was issued by an earlier server.
type Holder struct {
	Peer   PeerID
	Serial string // See [Ticket].
	Grant  Grant
}
