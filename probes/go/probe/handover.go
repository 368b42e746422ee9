package probe

import (
	"fmt"
	"io/ioutil"
	"os"
	"sync/atomic"
	"time"
)

const (
	handoverPatience = 5 * time.Second
	handoverPoll     = 5 * time.Millisecond
)

// handover lets a flight recorder read the operator as it starts and stops. The probe puts a file into the
// recorder's folder, and the recorder removes it when it has read.
type handover struct {
	unanswered int32
	occasion   string
	patience   time.Duration
}

var (
	atStart = &handover{occasion: "start", patience: handoverPatience}
	atStop  = &handover{occasion: "stop", patience: handoverPatience}
)

// Starting waits until a flight recorder, if there is one, follows the operator.
func (p *Probe) Starting() {
	if p != nil {
		atStart.await()
	}
}

// Stopping waits until a flight recorder, if there is one, has read what is about to go.
func (p *Probe) Stopping() {
	if p != nil {
		atStop.await()
	}
}

// await returns at once without a recorder, or after one has failed to answer.
func (h *handover) await() {
	folder := os.Getenv("CACHEGLASS_RECORDER")
	if folder == "" || atomic.LoadInt32(&h.unanswered) == 1 {
		return
	}
	file, err := ioutil.TempFile(folder, fmt.Sprintf("%d--*.%s", os.Getpid(), h.occasion))
	if err != nil {
		return // The recorder has ended, and has taken its folder away.
	}
	_ = file.Close() // Nothing was written.
	for began := time.Now(); time.Since(began) < h.patience; time.Sleep(handoverPoll) {
		if _, err := os.Stat(file.Name()); err != nil {
			return
		}
	}
	atomic.StoreInt32(&h.unanswered, 1)
	_ = os.Remove(file.Name()) // At worst the recorder removes it.
}
