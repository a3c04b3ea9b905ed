CREATE TABLE notes (note STRING);
INSERT INTO notes VALUES ('old');

EXPLAIN INSERT OVERWRITE TABLE notes SELECT 'new';

SELECT note FROM notes;
= "old"

EXPLAIN SELECT missing FROM notes;
! missing

EXPLAIN INSERT INTO absent SELECT note FROM notes;
! cannot be resolved

EXPLAIN DROP TABLE notes;
! Parse exception
