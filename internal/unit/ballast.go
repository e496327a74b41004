package unit

// Ballast returns memory that is never touched, but that the collector counts as live while the caller keeps it.
// That spares a small program most collections and, unlike a higher GOGC, adds only a constant to the peak of a large one.
func Ballast() []byte { return make([]byte, 96<<20) }
