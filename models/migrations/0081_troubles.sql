ALTER TABLE alert_marks DROP COLUMN failure;
ALTER TABLE alert_marks ADD COLUMN troubles TEXT;
ALTER TABLE pending_alerts ADD COLUMN recovered_job_id BIGINT;
CREATE INDEX pending_alerts_recovered ON pending_alerts (recovered_job_id) WHERE recovered_job_id IS NOT NULL;
