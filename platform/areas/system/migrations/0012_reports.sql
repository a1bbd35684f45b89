CREATE TABLE sys_data_source (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code            text NOT NULL,
    name            text NOT NULL,
    db_type         smallint NOT NULL,
    db_driver       text NOT NULL,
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
