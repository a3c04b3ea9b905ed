package web

import (
	"cmp"
	"strconv"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/handlers/api"
)

// metricsPath is the Prometheus endpoint. It accepts an API token of any role.
const metricsPath = "/metrics"

// metrics serves the Prometheus metrics. They come from the database, so any one server reports for all processes of the install.
func (s *Server) metrics(c *gin.Context) {
	ctx := c.Request.Context()
	metrics, metricsErr := s.App.Metrics(ctx)
	summary, overviewErr := s.App.Days().Overview(ctx, "")
	totals, totalsErr := s.App.Days().Totals(ctx, overview.DateRange{Days: 1})
	streams, streamsErr := s.App.Streams().All(ctx)
	if err := cmp.Or(metricsErr, overviewErr, totalsErr, streamsErr); err != nil {
		api.Fail(c, err)
		return
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		vector := prometheus.NewGaugeVec(prometheus.GaugeOpts{Namespace: "maxsync", Name: name, Help: help}, labels)
		registry.MustRegister(vector)
		return vector
	}
	jobs := gauge("jobs", "Jobs, by how they stand for yesterday.", "standing")
	for _, standing := range overview.DateStatuses {
		jobs.WithLabelValues(string(standing)).Set(float64(summary.Counts[standing]))
	}
	runs := gauge("runs", "Runs that have not finished.", "status")
	for status, count := range metrics.Runs {
		runs.WithLabelValues(string(status)).Set(float64(count))
	}
	byState := gauge("streams", "Real-time jobs, by state.", "state")
	for _, state := range app.StreamStates {
		byState.WithLabelValues(string(state))
	}
	// The label is "stream", because Prometheus reserves the label "job".
	lag := gauge("stream_lag_seconds", "How far a real-time job's target is behind its source.", "stream", "paused")
	waiting := gauge("stream_waiting_changes", "Changes that wait for a real-time job's next run.", "stream")
	rate := gauge("stream_changes_per_minute", "Changes that a real-time job has loaded, over the last 15 minutes.", "stream")
	for _, stream := range streams {
		byState.WithLabelValues(string(stream.State)).Inc()
		lag.WithLabelValues(stream.Job, strconv.FormatBool(stream.State == app.StreamPaused)).Set(float64(stream.LagSeconds))
		waiting.WithLabelValues(stream.Job).Set(float64(stream.Waiting))
		rate.WithLabelValues(stream.Job).Set(stream.PerMinute)
	}
	for _, single := range []struct {
		name, help string
		value      int64
	}{
		{"jobs_undecided", "Jobs whose column changes wait for a decision.", int64(len(summary.Undecided))},
		{"yesterday_rows", "Rows written for yesterday.", totals[0].RowsWritten},
		{"yesterday_run_seconds", "The time that yesterday's successful runs took, added up.", totals[0].Millis / 1000},
		{"workers", "Processes that execute runs and are alive.", metrics.Workers},
		{"alerts_pending", "Events that have yet to reach a channel.", metrics.PendingAlerts},
		{"alert_channels_failing", "Channels whose last delivery failed.", metrics.FailingChannels},
		{"data_free_bytes", "Room left in this server's data directory.", int64(metrics.FreeBytes)},
	} {
		gauge(single.name, single.help).WithLabelValues().Set(float64(single.value))
	}
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}).ServeHTTP(c.Writer, c.Request)
}
