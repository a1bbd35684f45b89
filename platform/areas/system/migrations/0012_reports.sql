CREATE TABLE sys_data_source (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code            text NOT NULL,
    name            text NOT NULL,
    db_type         smallint NOT NULL,
    db_driver       text NOT NULL DEFAULT 'org.postgresql.Driver',
    db_url          text NOT NULL,
    db_name         text,
    db_username     text NOT NULL,
    -- An imported source has none, and cannot be used until given one.
    sealed_password bytea,
    remark          text,
    version         bigint NOT NULL DEFAULT 1,
    create_by       text NOT NULL,
    create_time     timestamptz NOT NULL,
    update_by       text,
    update_time     timestamptz
);
CREATE UNIQUE INDEX sys_data_source_code_key ON sys_data_source (lower(code));

CREATE TABLE report (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code           text NOT NULL,
    name           text NOT NULL,
    -- Null reads the tenant's own reporting views.
    data_source_id bigint REFERENCES sys_data_source,
    statement      text NOT NULL,
    columns        jsonb NOT NULL DEFAULT '[]',
    remark         text,
    version        bigint NOT NULL DEFAULT 1,
    create_by      text NOT NULL,
    create_time    timestamptz NOT NULL,
    update_by      text,
    update_time    timestamptz
);
CREATE UNIQUE INDEX report_code_key ON report (lower(code));
CREATE INDEX ON report (data_source_id);

-- A menu entry grants only the report that it was made for. Otherwise whoever may edit menus could
-- point one that they hold at any report.
CREATE TABLE report_menu (
    menu_id text PRIMARY KEY REFERENCES sys_permission (id) ON DELETE CASCADE,
    url     text NOT NULL
);

CREATE FUNCTION note_report_menu() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO report_menu VALUES (NEW.id, NEW.url);
    RETURN NULL;
END $$;

CREATE TRIGGER report_menu AFTER INSERT ON sys_permission FOR EACH ROW
    WHEN (NEW.kind = 'page' AND NEW.url LIKE '/online/cgreport/%') EXECUTE FUNCTION note_report_menu();

-- A user's named advanced queries, for each list.
CREATE TABLE saved_query (
    user_id    bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    code       text NOT NULL,
    name       text NOT NULL,
    rules      text NOT NULL,
    match_type text NOT NULL CHECK (match_type IN ('and', 'or')),
    saved_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (user_id, code, name)
);
