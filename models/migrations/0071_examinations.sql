CREATE TABLE examinations (
    connection_id      BIGINT PRIMARY KEY REFERENCES connections (id) ON DELETE CASCADE,
    connection_version INTEGER NOT NULL,
    asked_at           TIMESTAMPTZ NOT NULL,
    finished_at        TIMESTAMPTZ,
    expected_steps     INTEGER NOT NULL,
    report             TEXT NOT NULL
);
