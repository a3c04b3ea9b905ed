CREATE TABLE migration_dependencies (
    job_id       BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    migration_id BIGINT NOT NULL,
    PRIMARY KEY (job_id, migration_id)
);
CREATE INDEX migration_dependencies_migration ON migration_dependencies (migration_id);
