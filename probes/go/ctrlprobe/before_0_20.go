//go:build controller_runtime_before_0_20

package ctrlprobe

func tapQueue(inner queue, t tap) queue {
	return &tappedQueue{inner, t}
}
