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

CREATE TABLE registry.package (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name           text NOT NULL,
    -- Here and in the quotas, null sets no bound.
    permissions    text[],
    max_users      integer,
    max_machines   integer,
    max_storage_mb integer,
    remark         text,
    version        bigint NOT NULL DEFAULT 1,
    create_by      text NOT NULL,
    create_time    timestamptz NOT NULL,
    update_by      text,
    update_time    timestamptz
);
CREATE UNIQUE INDEX package_name_key ON registry.package (lower(name));

ALTER TABLE registry.tenant
    ADD copyright     text,
    ADD filing_number text,
    ADD package_id    bigint REFERENCES registry.package,
    ADD begin_date    timestamptz,
    ADD end_date      timestamptz,
    -- 3: deleted. The row stays, so that its id, which tokens and files carry, is never used again.
    DROP CONSTRAINT tenant_status_check,
    ADD CONSTRAINT tenant_status_check CHECK (status IN (0, 1, 2, 3));

-- Nodes read a package as part of each of its tenants' records.
CREATE FUNCTION registry.raise_holders() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE registry.tenant SET version = version + 1 WHERE package_id = NEW.id;
    RETURN NULL;
END $$;

CREATE TRIGGER raise_holders AFTER UPDATE OF name, permissions, max_users, max_machines, max_storage_mb
    ON registry.package FOR EACH ROW EXECUTE FUNCTION registry.raise_holders();

CREATE TABLE registry.tenant_usage (
    tenant_id      bigint PRIMARY KEY REFERENCES registry.tenant ON DELETE CASCADE,
    users          bigint,
    machines       bigint,
    storage_bytes  bigint,
    database_bytes bigint,
    measured_at    timestamptz,
    last_active_at timestamptz
);

CREATE TABLE registry.gateway (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    revision  bigint NOT NULL DEFAULT 1
);
INSERT INTO registry.gateway DEFAULT VALUES;

CREATE TABLE registry.gateway_route (
    id         text PRIMARY KEY,
    name       text NOT NULL,
    position   integer NOT NULL,
    -- JSON, with its credentials masked. They are in secrets, encrypted.
    definition text NOT NULL,
    secrets    bytea NOT NULL,
    host_id    bigint NOT NULL REFERENCES registry.allowed_host
);
