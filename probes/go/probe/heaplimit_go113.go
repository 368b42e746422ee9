//go:build !go1.19
// +build !go1.19

package probe

func runtimeMemoryLimit() int64 {
	return 0
}
