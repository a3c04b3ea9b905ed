ALTER TABLE jobs ADD COLUMN compared_at TIMESTAMPTZ;
ALTER TABLE jobs ADD COLUMN partial BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE jobs ADD COLUMN quiet_changes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN difference TEXT;
ALTER TABLE jobs ADD COLUMN differing TEXT;
ALTER TABLE jobs ADD COLUMN difference_run_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN lost TEXT;
CREATE INDEX jobs_partial ON jobs (compared_at) WHERE partial;
CREATE INDEX jobs_differing ON jobs (id) WHERE difference IS NOT NULL OR lost IS NOT NULL;

-- Whoever hears of failures also hears of a table that has lost most of its rows.
UPDATE alert_channels SET topics = replace(topics, '"failure"', '"failure","shrinkage"');
