package probe

const (
	maxMessageLength = 2000
	// keptMessageLength leaves room to recognise a value that begins just before the cut.
	keptMessageLength = maxMessageLength + secretPrefix
	// maxScrubbedMessage bounds the work on the operator's goroutine.
	maxScrubbedMessage = 256 << 10
)

// message is free text. It is scrubbed when it is sent, by which time the probe knows most.
type message string

// newMessage scrubs a long text at once too, so that what follows a printed Secret survives the cut.
func newMessage(text string) message {
	if len(text) > keptMessageLength {
		text = cut(scrub(cut(text, maxScrubbedMessage)), keptMessageLength)
	}
	return message(text)
}

func (m message) MarshalJSON() ([]byte, error) {
	text := scrub(string(m))
	// The end of a message that was cut may hold the start of a value, too short to recognise.
	if len(m) > keptMessageLength && len(text) > 2*secretPrefix {
		text = cut(text, len(text)-secretPrefix-len("…"))
	}
	return encodeJSON(text)
}
