version: "2"

run:
  build-tags: [gms_pure_go, interop, release, sqlserver]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/maxsync/maxsync]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - godox
    - intrange
    - lll
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars

  exclusions:
    presets: [std-error-handling]
    rules:
      # Besides engine/policy, these match the names of tables and jobs, and what a person searches for.
      - path: ^(engine/policy/|engine/plan/migration/(table_selection|column_report)\.go|models/category_assignment\.go|app/jobs_bulk_edit\.go)
        linters: [forbidigo]
        text: spec\.Match
      # A line may be longer if it holds a message: a string of 60 characters or more, which is then easy to search for.
      - linters: [lll]
        source: '^[^"`]*("([^"\\]|\\.)*"[^"`]*)*("([^"\\]|\\.){60,}"|`[^`]{60,}`)'

  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      forbid:
        - pattern: ^(t|b|tb)\.Skip(f|Now)?$
          msg: a test that lacks something fails and says what to install
        - pattern: ^spec\.Match$
          msg: only engine/policy holds a column rule to a name
    lll:
      line-length: 140
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-keys-type
        - name: error-naming
        - name: file-length-limit
          arguments: [{max: 450}]
        - name: indent-error-flow
        - name: receiver-naming
        - name: superfluous-else

    # Imports run one way:
    #   cmd -> web -> handlers -> app -> runner -> engine -> source, maxcompute -> plan -> policy -> spec
    # and below app:
    #   services -> alerts -> overview;  services -> jobfile -> migration;  services -> intakes -> access;  each -> app -> jobstore
    # and below engine:
    #   compare -> transfer, publish, contract;  load -> publish, contract;  contract -> mode;  publish -> rowindex
    # Each rule lists what a layer may import of this module. A name covers the packages below it, unless it ends in $.
    # Tests may import any layer.
    depguard:
      rules:
        leaves:
          files: ["${config-path}/i18n/**", "${config-path}/fault/**", "${config-path}/alert/**", "${config-path}/engine/value/**", "${config-path}/engine/params/**", "${config-path}/engine/probe/**", "!$test"]
          list-mode: lax
          deny: &module
            - pkg: github.com/maxsync/maxsync/
              desc: imports run one way; see .golangci.yml
          allow:
            - &i18n github.com/maxsync/maxsync/i18n
            - &fault github.com/maxsync/maxsync/fault
            - &value github.com/maxsync/maxsync/engine/value
            - &params github.com/maxsync/maxsync/engine/params
            - &probe github.com/maxsync/maxsync/engine/probe
        spec:
          files: ["${config-path}/engine/spec/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *probe]
        policy:
          files: ["${config-path}/engine/policy/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, &spec github.com/maxsync/maxsync/engine/spec, &policy github.com/maxsync/maxsync/engine/policy]
        plan:
          files: ["${config-path}/engine/plan/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *probe, *spec, *policy, &plan github.com/maxsync/maxsync/engine/plan]
        source:
          files: ["${config-path}/engine/source/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *probe, *spec, *policy, *plan, &source github.com/maxsync/maxsync/engine/source]
        maxcompute:
          files: ["${config-path}/engine/maxcompute/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *probe, *spec, *policy, *plan, &maxcompute github.com/maxsync/maxsync/engine/maxcompute]
        rowindex:
          files: ["${config-path}/engine/rowindex/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*value]
        mode:
          files: ["${config-path}/engine/mode/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *spec, *plan]
        contract:
          files: ["${config-path}/engine/contract/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *spec, *policy, *plan, &mode github.com/maxsync/maxsync/engine/mode]
        pure:
          files: ["${config-path}/engine/contract/**", "${config-path}/engine/mode/**", "!$test"]
          deny:
            - {pkg: context, desc: &pure contract and mode do no I/O}
            - {pkg: database/sql, desc: *pure}
            - {pkg: io, desc: *pure}
            - {pkg: net, desc: *pure}
            - {pkg: os, desc: *pure}
        publish:
          files: ["${config-path}/engine/publish/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *spec, *plan, *maxcompute, &report github.com/maxsync/maxsync/engine/report, &rowindex github.com/maxsync/maxsync/engine/rowindex]
        transfer:
          files: ["${config-path}/engine/transfer/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *spec, *policy, *plan, *maxcompute, *report, github.com/maxsync/maxsync/engine/convert, &anysource github.com/maxsync/maxsync/engine/source$]
        load:
          files: ["${config-path}/engine/load/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *params, *spec, *plan, *report, *anysource, &contract github.com/maxsync/maxsync/engine/contract, &publish github.com/maxsync/maxsync/engine/publish]
        compare:
          files: ["${config-path}/engine/compare/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *spec, *plan, *maxcompute, *report, *anysource, *rowindex, *mode, *contract, *publish, github.com/maxsync/maxsync/engine/transfer]
        report:
          files: ["${config-path}/engine/report/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *value, *spec]
        check:
          files: ["${config-path}/engine/check/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *spec, *plan, *maxcompute, *report, *mode, *publish, github.com/maxsync/maxsync/engine/transfer]
        engine:
          files: ["${config-path}/engine/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, &engine github.com/maxsync/maxsync/engine]
        drivers:
          files: [$all, "!$test", "!${config-path}/engine/source/**", "!${config-path}/bench/**"]
          list-mode: lax
          deny:
            - pkg: github.com/maxsync/maxsync/engine/source/
              desc: reach a concrete source through engine/source/drivers
          allow:
            - github.com/maxsync/maxsync/engine/source/constants
            - github.com/maxsync/maxsync/engine/source/drivers
            - github.com/maxsync/maxsync/engine/source/eventlog
            - github.com/maxsync/maxsync/engine/source/shards
        models:
          files: ["${config-path}/models/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *probe, *spec, *policy, *plan, &results github.com/maxsync/maxsync/engine$, &alert github.com/maxsync/maxsync/alert, &models github.com/maxsync/maxsync/models]
        runner:
          files: ["${config-path}/runner/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *probe, *spec, *policy, *plan, *results, *anysource, github.com/maxsync/maxsync/engine/check, github.com/maxsync/maxsync/engine/source/drivers, *models, &runner github.com/maxsync/maxsync/runner]
        intake:
          files: ["${config-path}/intake/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *spec, *source]
        app:
          files: ["${config-path}/app/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *engine, *models, *runner, &jobstore github.com/maxsync/maxsync/app/jobstore, &sheet github.com/maxsync/maxsync/sheet]
        app-jobstore:
          files: ["${config-path}/app/jobstore/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*fault, *spec, *models]
        app-features:
          files: ["${config-path}/app/access/**", "${config-path}/app/catalog/**", "${config-path}/app/migration/**", "${config-path}/app/overview/**", "${config-path}/app/uploads/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *engine, *models, *runner, *sheet, *jobstore, &core github.com/maxsync/maxsync/app$]
        app-alerts:
          files: ["${config-path}/app/alerts/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *engine, *models, *runner, *alert, *core, github.com/maxsync/maxsync/app/overview]
        app-intakes:
          files: ["${config-path}/app/intakes/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *engine, *models, *runner, *core, &intake github.com/maxsync/maxsync/intake, github.com/maxsync/maxsync/app/access]
        app-jobfile:
          files: ["${config-path}/app/jobfile/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *engine, *models, *runner, *core, github.com/maxsync/maxsync/app/migration]
        app-services:
          files: ["${config-path}/app/services/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*models, *runner, &app github.com/maxsync/maxsync/app]
        manual:
          files: ["${config-path}/manual/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, &docs github.com/maxsync/maxsync/docs, &manual github.com/maxsync/maxsync/manual]
        views:
          files: ["${config-path}/views/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *probe, *spec, *policy, *plan, *results, *models, *alert, *app, *sheet, &datax github.com/maxsync/maxsync/engine/datax, &views github.com/maxsync/maxsync/views, &static github.com/maxsync/maxsync/static, *manual]
        handlers:
          files: ["${config-path}/handlers/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*i18n, *fault, *value, *params, *probe, *spec, *policy, *plan, *results, *models, *alert, *app, *views, *static, *manual, *docs, *sheet, *datax, *intake, github.com/maxsync/maxsync/handlers]
        sandbox:
          files: ["${config-path}/demo/sandbox/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/maxsync/maxsync/
              desc: the sandbox judges the product, so it shares no code with it
          allow: [github.com/maxsync/maxsync/demo/sandbox]
        demo:
          files: [$all, "!$test", "!${config-path}/demo/**", "!${config-path}/cmd/maxsync-demo/**", "!${config-path}/internal/**", "!${config-path}/bench/**"]
          deny:
            - pkg: github.com/maxsync/maxsync/demo
              desc: the product does not know of the demo
        sdk:
          files: [$all, "!$test", "!${config-path}/engine/maxcompute/**", "!${config-path}/bench/**"]
          deny:
            - pkg: github.com/aliyun/aliyun-odps-go-sdk
              desc: reach MaxCompute through engine/maxcompute
