ALTER TABLE migration_drafts ADD COLUMN opened TEXT;
ALTER TABLE migration_drafts ADD COLUMN collisions TEXT;

UPDATE migration_drafts SET opened = (
    SELECT spec FROM migrations WHERE migrations.id = migration_drafts.migration_id AND migrations.version = migration_drafts.migration_version
);
