package main

// ballast makes the garbage collector run less often. A sync keeps only a few megabytes alive while the database drivers allocate
// quickly, so the collector would run thirty times a second. These untouched bytes count as live heap at a fixed cost, whereas a
// higher GOGC would also multiply a large heap.
var ballast = make([]byte, 16<<20) //nolint:unused // Its work is to be allocated.
