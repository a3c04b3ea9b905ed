ALTER TABLE runs ADD COLUMN aside BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE runs ADD COLUMN wanted_connections INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN instance_on BIGINT;

CREATE TABLE day_usages (
    business_date TEXT PRIMARY KEY,
    reading BIGINT NOT NULL,
    uploading BIGINT NOT NULL,
    waiting BIGINT NOT NULL,
    instances BIGINT NOT NULL,
    bytes_scanned BIGINT NOT NULL
);
