package probe

import (
	"io/ioutil"
	"path"
	"strconv"
	"strings"
)

// heapLimit is GOMEMLIMIT, or else the container's limit. It is 0 without either.
func heapLimit() int64 {
	if limit := runtimeMemoryLimit(); limit > 0 {
		return limit
	}
	return cgroupLimit("/proc/self/cgroup", "/sys/fs/cgroup")
}

// cgroupLimit is the lowest memory limit of the process's group and those above it. A container may see only its
// own group, at the root.
func cgroupLimit(membership, mount string) (lowest int64) {
	groups, _ := ioutil.ReadFile(membership) // Only Linux has it.
	for _, line := range strings.Split(string(groups), "\n") {
		parts := strings.SplitN(line, ":", 3)
		if len(parts) < 3 {
			continue
		}
		root, file := mount, "memory.max"
		if has(strings.Split(parts[1], ","), "memory") {
			root, file = path.Join(mount, "memory"), "memory.limit_in_bytes"
		} else if parts[1] != "" {
			continue
		}
		for group, more := path.Join("/", parts[2]), true; more; group, more = path.Dir(group), group != "/" {
			text, _ := ioutil.ReadFile(path.Join(root, group, file))
			if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil && (lowest == 0 || limit < lowest) {
				lowest = limit
			}
		}
	}
	return lowest
}
