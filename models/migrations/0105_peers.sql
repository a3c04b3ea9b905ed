-- The connections of shards on other servers, as ",4,7,".
ALTER TABLE jobs ADD COLUMN peer_ids TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN peer_ids TEXT NOT NULL DEFAULT '';
