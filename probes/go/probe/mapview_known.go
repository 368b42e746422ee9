//go:build (go1.24 && goexperiment.swissmap) || (go1.26 && !go1.28)
// +build go1.24,goexperiment.swissmap go1.26,!go1.28

package probe

// Before a release is added to the constraint, compare its Map with mapHeader, and run this package's tests on it.
const mapsHaveViews = true
