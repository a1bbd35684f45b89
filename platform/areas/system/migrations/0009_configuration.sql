CREATE TABLE sys_dict (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    dict_code   text NOT NULL,
    dict_name   text NOT NULL,
    description text,
    -- A mirror of a dictionary in code, made when the tenant first looks.
    builtin     boolean NOT NULL DEFAULT false,
    extensible  boolean NOT NULL DEFAULT true,
    deleted_at  timestamptz,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX sys_dict_dict_code_key ON sys_dict (lower(dict_code));

CREATE TABLE sys_dict_item (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    dict_id     bigint NOT NULL REFERENCES sys_dict ON DELETE CASCADE,
    item_text   text NOT NULL,
    item_value  text NOT NULL,
    color       text,
    description text,
    sort_order  integer NOT NULL,
    status      smallint NOT NULL DEFAULT 1 CHECK (status IN (0, 1)),
    builtin     boolean NOT NULL DEFAULT false,
    -- A built-in item follows the code until the tenant edits it.
    customized  boolean NOT NULL DEFAULT true,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX sys_dict_item_item_value_key ON sys_dict_item (dict_id, lower(item_value));

CREATE TABLE sys_category (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- 0 for a root, as the wire contract has it.
    pid         bigint NOT NULL DEFAULT 0,
    parent_id   bigint GENERATED ALWAYS AS (nullif(pid, 0)) STORED REFERENCES sys_category,
    name        text NOT NULL,
    code        text NOT NULL,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX sys_category_code_key ON sys_category (lower(code));
CREATE UNIQUE INDEX sys_category_name_key ON sys_category (pid, name);
CREATE INDEX ON sys_category (parent_id);

CREATE TABLE sys_fill_rule (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    rule_name   text NOT NULL,
    rule_code   text NOT NULL,
    rule_class  text NOT NULL,
    rule_params text,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX sys_fill_rule_rule_code_key ON sys_fill_rule (lower(rule_code));

CREATE TABLE sys_check_rule (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    rule_name        text NOT NULL,
    rule_code        text NOT NULL,
    rule_json        text NOT NULL,
    rule_description text,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX sys_check_rule_rule_code_key ON sys_check_rule (lower(rule_code));

CREATE TABLE sys_quartz_job (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_class_name  text NOT NULL,
    cron_expression text NOT NULL,
    parameter       text,
    description     text NOT NULL,
    -- 0 running, -1 paused
    status          smallint NOT NULL DEFAULT 0 CHECK (status IN (0, -1)),
    -- Whoever last saved it. It runs with their rights, and fails once they are gone.
    user_id         bigint,
    -- Business time; null while paused, or once the expression has run out.
    next_at         timestamptz,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);

ALTER TABLE job
    ADD scheduled   boolean NOT NULL DEFAULT false,
    ADD schedule_id bigint REFERENCES sys_quartz_job ON DELETE SET NULL,
    -- Who asked for a run outside the schedule.
    ADD started_by  text,
    ADD started_at  timestamptz;
CREATE INDEX ON job (schedule_id, id) WHERE schedule_id IS NOT NULL;

ALTER TABLE stored_file
    -- Uploads have a path and a size; exports and error reports have neither.
    ADD path           text UNIQUE,
    ADD size           bigint,
    ADD owner_resource text,
    ADD owner_id       bigint,
    ADD owner_field    text,
    ADD owner_title    text,
    ADD public         boolean NOT NULL DEFAULT false,
    ADD create_by      text NOT NULL DEFAULT '',
    ADD create_time    timestamptz NOT NULL DEFAULT now();
CREATE INDEX ON stored_file (owner_resource, owner_id) WHERE owner_id IS NOT NULL;
CREATE INDEX ON stored_file (create_time, id) WHERE owner_id IS NOT NULL;
CREATE INDEX ON stored_file (expires_at) WHERE expires_at IS NOT NULL;

CREATE INDEX ON audit_log (create_time) WHERE log_type = 1;
