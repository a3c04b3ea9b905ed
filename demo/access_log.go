package demo

import (
	"bytes"
	"fmt"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

// AccessLogLines is the length of the example log, which has a line for every ten minutes of three days.
const AccessLogLines = 432

// AccessLog returns a made-up nginx log that ends at a given time, and a job that loads the log into daily partitions.
func AccessLog(until time.Time) (name string, content *bytes.Buffer, job spec.Job) {
	requests := []string{
		`"GET / HTTP/1.1" 200`, `"GET /search?q=%E8%8C%B6 HTTP/1.1" 200`, `"POST /cart HTTP/1.1" 302`,
		`"GET /products/7 HTTP/1.1" 200`, `"GET /coupons HTTP/1.1" 404`,
	}
	content = &bytes.Buffer{}
	for i := range AccessLogLines {
		at := until.Add(time.Duration(i-AccessLogLines) * 10 * time.Minute).Format("02/Jan/2006:15:04:05 -0700")
		host, request, size := 1+i*37%200, requests[i%len(requests)], 300+i*131%9000
		fmt.Fprintf(content, "203.0.113.%d - - [%s] %s %d \"-\" \"Mozilla/5.0\"\n", host, at, request, size)
	}
	return "access.log", content, spec.Job{
		Description: "An uploaded nginx log, partitioned by time, with addresses masked. 上传的 nginx 日志，按时间分区，IP 地址已脱敏。",
		Source:      spec.Source{Mask: map[string]spec.Mask{"remote_addr": spec.Hash}},
		Target:      spec.Target{Connection: "sandbox", Table: "sample_access_log"},
		Created:     spec.TimeColumn{Column: "time_local"},
		Category:    "Sample shop/Logs",
	}
}
