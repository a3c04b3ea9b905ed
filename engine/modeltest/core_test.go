package modeltest

import "github.com/maxsync/maxsync/engine"

func comparedInFull(engine.Result) bool   { return true }
func unchanged(engine.Result) int64       { return 0 }
func knowsDifference(engine.State) bool   { return true }
func setIndexDir(*engine.Request, string) {}

const mergeNeedsUpdated = true
