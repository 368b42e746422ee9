package probe

import (
	"regexp"
	"runtime/debug"
	"strings"
)

const (
	protocolVersion = 1
	probeVersion    = "0.1.0"
)

var (
	genericProgramName = regexp.MustCompile(`^(main|manager|cmd|__debug_bin.*)$`)
	lastPathElement    = regexp.MustCompile(`([^/]+)(/v\d+)?$`)
)

func mainModuleName() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path == "" || info.Main.Path == "command-line-arguments" {
		return ""
	}
	if match := lastPathElement.FindStringSubmatch(info.Main.Path); match != nil {
		return match[1]
	}
	return ""
}

// linkedLibrary is nil when the module is not part of this program.
func linkedLibrary(name, module string) *library {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil
	}
	for _, dependency := range info.Deps {
		if dependency.Path != module {
			continue
		}
		if dependency.Replace != nil {
			dependency = dependency.Replace
		}
		return &library{Name: name, Version: strings.TrimPrefix(dependency.Version, "v")}
	}
	return nil
}
