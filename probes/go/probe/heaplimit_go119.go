//go:build go1.19
// +build go1.19

package probe

import (
	"math"
	"runtime/debug"
)

// runtimeMemoryLimit also sees a limit that the program has set in code. A negative argument only asks.
func runtimeMemoryLimit() int64 {
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		return limit
	}
	return 0
}
