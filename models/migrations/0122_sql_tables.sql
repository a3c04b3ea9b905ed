CREATE TABLE sql_tables (
    job_id    BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    table_key TEXT NOT NULL,
    written   BOOLEAN NOT NULL,
    name      TEXT NOT NULL,
    since     INTEGER NOT NULL,
    PRIMARY KEY (job_id, table_key, written)
);
CREATE INDEX sql_tables_key ON sql_tables (table_key);
