// Command attempt runs a job once, and can simulate a crash at any step. The upgrade test builds it inside the source tree of
// an earlier release, so it may use only the engine API that every release has.
//
// Its arguments are the file of the job's state, and the moment to die at: 1 is just before the first save, 2 just after
// it, and so on. The request comes as JSON on standard input. It exits with 3 if it died.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/engine"
)

func main() {
	if err := attempt(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func attempt(stateFile, dieAt string) error {
	var request engine.Request
	stored, err := os.ReadFile(stateFile)
	if err = cmp.Or(err, json.Unmarshal(stored, &request.State), json.NewDecoder(os.Stdin).Decode(&request)); err != nil {
		return err
	}
	store := func(state engine.State) error {
		data, err := json.Marshal(state)
		return cmp.Or(err, os.WriteFile(stateFile, data, 0o600))
	}
	moment := 0
	mayDie := func() {
		if moment++; strconv.Itoa(moment) == dieAt {
			os.Exit(3)
		}
	}
	request.Now = func() time.Time { return request.ScheduledAt }
	request.Save = func(_ context.Context, state engine.State) error {
		mayDie()
		defer mayDie()
		return store(state)
	}
	result, err := engine.Run(context.Background(), request)
	if err != nil {
		return err
	}
	mayDie()
	return store(result.State)
}
