CREATE TABLE registry.installation (
    singleton  boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    -- Starts the name of every database and role, so that installations can share a cluster.
    prefix     text NOT NULL,
    master_key bytea NOT NULL,
    -- Whether master_key is encrypted under DOULIAN_SECRET_KEY.
    sealed     boolean NOT NULL DEFAULT false
);

CREATE SEQUENCE registry.tenant_id;

CREATE TABLE registry.tenant (
    id             bigint PRIMARY KEY,
    code           text NOT NULL,
    name           text NOT NULL,
    -- 0 suspended, 1 active, 2 being provisioned
    status         smallint NOT NULL DEFAULT 2 CHECK (status IN (0, 1, 2)),
    sandbox        boolean NOT NULL DEFAULT false,
    host           text,
    primary_color  text NOT NULL DEFAULT '#1890FF',
    logo           text,
    cluster        text NOT NULL,
    database_name  text NOT NULL,
    login_role     text NOT NULL,
    schema_version integer NOT NULL DEFAULT 0,
    version        bigint NOT NULL DEFAULT 1,
    create_by      text NOT NULL,
    create_time    timestamptz NOT NULL DEFAULT now(),
    update_by      text,
    update_time    timestamptz
);
CREATE UNIQUE INDEX tenant_code_key ON registry.tenant (lower(code));
CREATE UNIQUE INDEX tenant_host_key ON registry.tenant (lower(host));

-- When the workers should next look at each tenant's jobs.
CREATE TABLE registry.wakeup (
    tenant_id bigint PRIMARY KEY REFERENCES registry.tenant ON DELETE CASCADE,
    wake_at   timestamptz NOT NULL DEFAULT now(),
    -- Counts hints, so that a worker can tell that one came while it was looking.
    hints     bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON registry.wakeup (wake_at);

CREATE FUNCTION registry.announce_tenant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND OLD.status <> 2 AND NEW.sandbox <> OLD.sandbox THEN
        RAISE 'whether a tenant is a sandbox never changes';
    END IF;
    PERFORM pg_notify('doulian_registry', NEW.id::text);
    RETURN NEW;
END $$;

CREATE TRIGGER announce AFTER INSERT OR UPDATE ON registry.tenant
    FOR EACH ROW EXECUTE FUNCTION registry.announce_tenant();
