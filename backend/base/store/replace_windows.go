package store

// copyOwner has nothing to do on Windows, where a new file inherits the rights of its folder.
func copyOwner(_, _ string) error { return nil }

// syncFolder has nothing to do on Windows, which cannot sync a folder.
func syncFolder(string) error { return nil }
