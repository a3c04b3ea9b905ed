package main

// A copy keeps only a few megabytes alive while the drivers make garbage fast, so the collector would run thirty times a
// second. Counting these untouched bytes as alive spaces it out at a fixed cost, where a higher GOGC would multiply a large heap.
var headroom = make([]byte, 16<<20) //nolint:unused // Its work is to be allocated.
