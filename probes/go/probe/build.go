package probe

import (
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
)

const (
	protocolVersion = 1
	probeVersion    = "0.1.0"
)

var (
	genericProgramName = regexp.MustCompile(`^(main|manager|cmd|__debug_bin.*)$`)
	lastPathElement    = regexp.MustCompile(`([^/]+)(/v\d+)?$`)
)

var build struct {
	once sync.Once
	info debug.BuildInfo
}

// buildInfo is empty when the program has none. The runtime would parse it anew for each read of the state.
func buildInfo() *debug.BuildInfo {
	build.once.Do(func() {
		if info, ok := debug.ReadBuildInfo(); ok {
			build.info = *info
		}
	})
	return &build.info
}

func mainModuleName() string {
	info := buildInfo()
	if info.Main.Path == "" || info.Main.Path == "command-line-arguments" {
		return ""
	}
	if match := lastPathElement.FindStringSubmatch(info.Main.Path); match != nil {
		return match[1]
	}
	return ""
}

// linkedLibrary is nil when the module is not part of this program.
func linkedLibrary(name, module string) *library {
	for _, dependency := range buildInfo().Deps {
		if dependency.Path != module {
			continue
		}
		// A folder in place of the module has no version of its own.
		if replacement := dependency.Replace; replacement != nil && strings.HasPrefix(replacement.Version, "v") {
			dependency = replacement
		}
		return &library{Name: name, Version: strings.TrimPrefix(dependency.Version, "v")}
	}
	return nil
}
