VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
SUITE ?= all
FAULTS ?= 500
HISTORIES ?= 2000
SEED ?= 1
RELEASE ?= 794bcae
PACKAGES ?= ./...
PROJECTS ?= 1.0 2.0 hive old-decimal slow locked failing expiring harsh

# Without the tag, the demo's sample database needs the system's ICU. The linter vets the code, so `go test` need not
# analyse every dependency again.
export GOFLAGS := $(shell go env GOFLAGS) -tags=gms_pure_go -vet=off

.PHONY: build demo test test-real test-sqlserver projects lint race interop upgrade soak bench dist generate

build: ## bin/maxsync and bin/maxsync-demo
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o bin/ ./cmd/maxsync ./cmd/maxsync-demo

demo: build ## the console, with a sample shop and a MaxCompute stand-in
	bin/maxsync-demo $(ARGS)

test: ## every test, against real servers, which it finds or installs
	scripts/install mysql postgres mongodb sshd chromium python
	scripts/test $(PACKAGES)

projects: ## the engine's cases and a short soak, in each kind of project that the sandbox can be
	scripts/install mysql mongodb
	for project in $(PROJECTS); do \
		echo "== $$project" && go test -count=1 -ldflags='-s -w' -timeout=0 ./engine ./soak -run '^Test(Scenarios|Soak)$$' -args -project $$project || exit; \
	done

# The tests wait for the service rather than for this machine, so many run at once.
test-real: ## on scratch tables of the project that MAXSYNC_REAL_* name: see docs/maxcompute.md
	@test -n "$$MAXSYNC_REAL_ENDPOINT" || { echo 'Name a project first: see "Test a real project" in docs/maxcompute.md.'; exit 1; }
	scripts/install mysql mongodb
	go test -count=1 -ldflags='-s -w' -timeout=0 -p 1 -parallel 16 -v ./cmd/maxsync ./engine -run '^Test(InAProject.*|Scenarios)$$' -args -project real

# These repeat what other tests do, hundreds of times, which under the race detector takes minutes.
BULK_TESTS = CrashAtAnyStep|AfterAnyHistory|TenYears|RunnersOwnZone|HarshProject|RealProjectIsLeft|ManyJobsDue|HoweverManyWait

race: ## the race detector, on the packages whose goroutines share state
	scripts/install mysql postgres mongodb sshd
	scripts/test -race -skip '$(BULK_TESTS)' ./engine ./engine/transfer ./engine/rowindex ./engine/maxcompute ./runner

lint: ## linters, type checks, and generated files that are stale
	scripts/install linters
	scripts/lint

interop: ## the vendor's PyODPS and SQL grammar judge the sandbox and our SQL
	scripts/install python java
	interop/run

upgrade: ## the engine of RELEASE dies at each step of a run, and today's goes on; needs the git history
	scripts/install mysql
	go test -tags gms_pure_go,release -ldflags='-s -w' -timeout=0 ./internal/upgrade -run AnyStep -args -release $(RELEASE)

soak: ## HISTORIES random histories of a job, then every mode through FAULTS faults; `make test` runs a few of each
	scripts/install mysql mongodb
	cd engine/modeltest && go test -ldflags='-s -w' -timeout=0 -args -histories $(HISTORIES) -seed $(SEED)
	cd soak && go test -ldflags='-s -w' -timeout=0 -v -args -faults $(FAULTS) -seed $(SEED)

test-sqlserver: ## the SQL Server reader against the server that MAXSYNC_TEST_SQLSERVER names
	go test -count=1 -tags=sqlserver ./engine/source/sqlserver

bench: build ## SUITE=copy runs one suite, and ARGS='-scale 0.1' a quick trial
	scripts/install mysql
	go run ./bench -suite $(SUITE) $(ARGS)

dist: build ## dist/*.tar.gz
	scripts/dist $(VERSION)

generate: ## Go code from the templ files
	go tool templ generate
