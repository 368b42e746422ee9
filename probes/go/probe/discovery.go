package probe

import (
	"fmt"
	"io/ioutil"
	"os"
	"path/filepath"
)

// announce writes the file by which local clients find the endpoint. Only this user can read it.
func announce(e *endpoint) (string, error) {
	folder := os.Getenv("CACHEGLASS_DISCOVERY_DIR")
	if folder == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		folder = filepath.Join(home, ".cacheglass", "operators")
	}
	announcement := record{
		"protocol":  protocolVersion,
		"instance":  e.probe.instance,
		"pid":       os.Getpid(),
		"name":      e.probe.name,
		"url":       e.url,
		"token":     e.token,
		"startedAt": e.probe.startedAt,
	}
	if cwd, err := os.Getwd(); err == nil {
		announcement["cwd"] = cwd
	}
	if tag := os.Getenv("CACHEGLASS_TAG"); tag != "" {
		announcement["tag"] = tag
	}
	content, err := encodeJSON(announcement)
	if err != nil {
		return "", err
	}
	file := filepath.Join(folder, fmt.Sprintf("%d.json", os.Getpid()))
	if err := writePrivate(file, content); err != nil {
		return "", err
	}
	return file, nil
}

// writePrivate renames a finished file into place, so that a client never reads half of it.
func writePrivate(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft, err := ioutil.TempFile(filepath.Dir(file), "*.draft")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if closeErr := draft.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}
