package api

import "github.com/maxsync/maxsync/app"

func init() {
	handle("GET /streams", "listStreams", "List real-time jobs, with the lag, rate and waiting changes of each", func(c call, in app.StreamQuery) (app.Page[app.Stream], error) {
		return c.Streams().List(c, in)
	})
	handle("GET /streams/history", "getStreamHistory", "The lag and loaded changes of one stream or of all, over the last hours", func(c call, in app.StreamPeriod) (List[app.StreamPoint], error) {
		return listOf(c.Streams().History(c, in))
	})
	handle("GET /jobs/:name/stream", "getStream", "The lag, rate and waiting changes of a real-time job",
		func(c call, _ none) (app.Stream, error) {
			job, err := c.Jobs().Get(c, c.name)
			if err != nil {
				return app.Stream{}, err
			}
			return c.Streams().Of(c, job)
		})
}
