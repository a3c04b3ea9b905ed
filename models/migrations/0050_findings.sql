ALTER TABLE migration_tables ADD COLUMN findings TEXT;
