-- The PostgreSQL image makes its first role, `unchart`, a superuser, which cannot be demoted. So
-- that one becomes `postgres`, without a password, and a plain `unchart` takes over its tables.
-- New and existing volumes go the same way, and a second run does nothing.
\set ON_ERROR_STOP on
\getenv password PGPASSWORD
SELECT rolsuper FROM pg_roles WHERE rolname = current_user \gset
\if :rolsuper
BEGIN;
CREATE ROLE renamer SUPERUSER;  -- a role cannot rename itself
SET SESSION AUTHORIZATION renamer;
ALTER ROLE unchart RENAME TO postgres;
SET SESSION AUTHORIZATION postgres;
DROP ROLE renamer;
ALTER ROLE postgres PASSWORD NULL;
CREATE ROLE unchart LOGIN PASSWORD :'password';
ALTER DATABASE unchart OWNER TO unchart;
SELECT format('ALTER TABLE %s OWNER TO unchart', oid::regclass) FROM pg_class
WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'v', 'm') \gexec
COMMIT;
\endif
