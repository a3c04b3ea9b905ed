package maxcompute

// QueuesAreFull reports whether the uploads of the process have used up their memory.
func QueuesAreFull() bool { return queuedBytes.Load() >= queueBudget }

// Held is 0 when no upload holds memory or an open block.
func Held() int64 { return queuedBytes.Load() + openBlocks.Load() }

// ForgetMachineKeys discards the cached credentials of the machine.
func ForgetMachineKeys() { machine = new(keyChain) }
