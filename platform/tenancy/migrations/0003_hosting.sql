-- Where the servers may connect on a super-admin's or a tenant's say-so.
CREATE TABLE registry.allowed_host (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    purpose     text NOT NULL,
    host        text NOT NULL,
    port        integer NOT NULL CHECK (port BETWEEN 1 AND 65535),
    remark      text,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX allowed_host_host_key ON registry.allowed_host (purpose, lower(host), port);

CREATE FUNCTION registry.announce_hosts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('doulian_hosts', '');
    RETURN NULL;
END $$;

CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON registry.allowed_host
    FOR EACH STATEMENT EXECUTE FUNCTION registry.announce_hosts();
