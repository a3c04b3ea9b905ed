CREATE TABLE streams (
    job_id        BIGINT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
    created_at    TIMESTAMPTZ NOT NULL,
    waiting       BIGINT NOT NULL,
    waiting_since TIMESTAMPTZ,
    read_through  TIMESTAMPTZ,
    loaded_at     TIMESTAMPTZ,
    not_before    TIMESTAMPTZ,
    due_at        TIMESTAMPTZ,
    failures      INTEGER NOT NULL,
    fault         TEXT
);
CREATE INDEX streams_due ON streams (due_at);

CREATE TABLE stream_changes (
    id          BIGSERIAL PRIMARY KEY,
    job_id      BIGINT NOT NULL REFERENCES streams (job_id) ON DELETE CASCADE,
    changes     BIGINT NOT NULL,
    since       TIMESTAMPTZ NOT NULL,
    all_because TEXT,
    table_name  TEXT,
    key_columns TEXT,
    sealed_keys BYTEA
);
CREATE INDEX stream_changes_job ON stream_changes (job_id, id);

CREATE TABLE stream_samples (
    job_id      BIGINT NOT NULL REFERENCES streams (job_id) ON DELETE CASCADE,
    minute      TIMESTAMPTZ NOT NULL,
    loaded      BIGINT NOT NULL,
    waiting     BIGINT NOT NULL,
    lag_seconds BIGINT NOT NULL,
    PRIMARY KEY (job_id, minute)
);
CREATE INDEX stream_samples_minute ON stream_samples (minute);

CREATE TABLE binlog_readers (
    server       TEXT PRIMARY KEY,
    checkpoint   TEXT,
    followed     TEXT,
    read_through TIMESTAMPTZ,
    worker       TEXT NOT NULL,
    lease_until  TIMESTAMPTZ
);
