ALTER TABLE jobs ADD COLUMN owner TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN priority TEXT NOT NULL DEFAULT '';
CREATE INDEX jobs_owner ON jobs (owner);
CREATE INDEX jobs_prioritized ON jobs (id) WHERE priority <> '';

-- Makes room for the priorities high (1) and low (4). A run that has succeeded never stands in line again.
UPDATE runs SET priority = CASE priority WHEN 3 THEN 5 ELSE priority + 1 END WHERE status <> 'succeeded';

ALTER TABLE alert_channels ADD COLUMN owners TEXT;
ALTER TABLE alert_channels ADD COLUMN migration_ids TEXT;
ALTER TABLE alert_channels ADD COLUMN category_ids TEXT;
ALTER TABLE alert_channels ADD COLUMN mentions TEXT;
