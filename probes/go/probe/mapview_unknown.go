//go:build !((go1.24 && goexperiment.swissmap) || (go1.26 && !go1.28))

package probe

const mapsHaveViews = false
