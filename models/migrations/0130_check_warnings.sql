ALTER TABLE alert_marks ADD COLUMN warned_date TEXT NOT NULL DEFAULT '';
ALTER TABLE alert_marks ADD COLUMN warned_checks TEXT;

-- A channel that hears of failed checks hears of warnings too.
UPDATE alert_channels SET topics = replace(topics, '"failure"', '"failure","check_warning"');
