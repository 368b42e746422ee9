package probe

import (
	"net"
	"sync"
	"time"
)

const maxConnections = 128

// guardedListener keeps clients from using up the operator's file descriptors, or holding one by not reading.
type guardedListener struct {
	net.Listener
	slots chan struct{}
}

func newGuardedListener(inner net.Listener) net.Listener {
	return &guardedListener{inner, make(chan struct{}, maxConnections)}
}

func (l *guardedListener) Accept() (net.Conn, error) {
	for {
		connection, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		select {
		case l.slots <- struct{}{}:
			return &guardedConnection{TCPConn: connection.(*net.TCPConn), slots: l.slots}, nil
		default:
			connection.Close()
		}
	}
}

type guardedConnection struct {
	*net.TCPConn
	slots  chan struct{}
	closed sync.Once
}

// Write renews its deadline for each part, so a slow client is served and a stalled one is dropped.
func (c *guardedConnection) Write(data []byte) (written int, err error) {
	const part = 64 << 10
	for written < len(data) && err == nil {
		end := written + part
		if end > len(data) {
			end = len(data)
		}
		if err = c.SetWriteDeadline(time.Now().Add(patience)); err == nil {
			var n int
			n, err = c.TCPConn.Write(data[written:end])
			written += n
		}
	}
	return written, err
}

func (c *guardedConnection) Close() error {
	c.closed.Do(func() { <-c.slots })
	return c.TCPConn.Close()
}
