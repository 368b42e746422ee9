package probe

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestHandoverEndsWhenTheRecorderHasRead(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("CACHEGLASS_RECORDER", folder)
	h := &handover{occasion: "stop", patience: time.Hour}
	done := make(chan struct{})
	go func() {
		defer close(done)
		h.await()
	}()
	for {
		select {
		case <-done:
			t.Fatal("it did not wait")
		case <-time.After(20 * time.Millisecond):
		}
		if files, _ := filepath.Glob(filepath.Join(folder, "*.stop")); len(files) == 1 {
			if err := os.Remove(files[0]); err != nil {
				t.Fatal(err)
			}
			<-done
			return
		}
	}
}

func TestHandoverWaitsOnlyOnceForARecorderThatIsGone(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("CACHEGLASS_RECORDER", folder)
	h := &handover{occasion: "stop", patience: time.Millisecond}
	h.await()
	h.patience = time.Hour
	h.await()
	if files, _ := filepath.Glob(filepath.Join(folder, "*")); len(files) > 0 {
		t.Fatalf("it left %v", files)
	}
	t.Setenv("CACHEGLASS_RECORDER", filepath.Join(folder, "removed"))
	(&handover{occasion: "start", patience: time.Hour}).await()
}
