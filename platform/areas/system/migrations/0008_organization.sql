CREATE TABLE sys_position (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code        text NOT NULL,
    name        text NOT NULL,
    post_rank   smallint NOT NULL,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX sys_position_code_key ON sys_position (lower(code));

CREATE TABLE sys_depart (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    parent_id    bigint REFERENCES sys_depart,
    depart_name  text NOT NULL,
    -- The parent's code and one more segment, so a prefix is a subtree.
    org_code     text COLLATE "C" NOT NULL,
    org_category smallint NOT NULL,
    depart_order integer NOT NULL,
    mobile       text,
    fax          text,
    address      text,
    memo         text,
    -- The most that its own roles may be granted. Members get nothing from it.
    granted      text[] NOT NULL DEFAULT '{}',
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz
);
CREATE UNIQUE INDEX sys_depart_org_code_key ON sys_depart (lower(org_code));
CREATE UNIQUE INDEX sys_depart_depart_name_key ON sys_depart (depart_name, coalesce(parent_id, 0));
CREATE INDEX ON sys_depart (parent_id);

-- The last segment given out under each department, 0 standing for the top. No deletion or move frees one.
CREATE TABLE sys_depart_counter (
    parent_id bigint PRIMARY KEY,
    last      bigint NOT NULL
);

CREATE TABLE sys_user_depart (
    user_id   bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    depart_id bigint NOT NULL REFERENCES sys_depart,
    PRIMARY KEY (user_id, depart_id)
);
CREATE INDEX ON sys_user_depart (depart_id);

CREATE TABLE sys_depart_manager (
    user_id   bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    depart_id bigint NOT NULL REFERENCES sys_depart,
    PRIMARY KEY (user_id, depart_id)
);
CREATE INDEX ON sys_depart_manager (depart_id);

ALTER TABLE sys_user
    ADD avatar           text,
    ADD post_id          bigint REFERENCES sys_position,
    ADD chosen_depart_id bigint REFERENCES sys_depart ON DELETE SET NULL,
    -- A user in the recycle bin is frozen too, so whatever asks for active users leaves them out.
    ADD del_flag         smallint NOT NULL DEFAULT 0,
    ADD restored_status  smallint,
    ADD CONSTRAINT sys_user_recycled_check CHECK (del_flag = 0 OR del_flag = 1 AND status = 2);

-- The department that a user works under: the one they chose while they are in it, or else their first.
CREATE VIEW sys_user_current_depart AS
    SELECT u.id AS user_id, d.id AS depart_id, d.org_code FROM sys_user u, LATERAL (
        SELECT d.id, d.org_code FROM sys_user_depart m JOIN sys_depart d ON d.id = m.depart_id WHERE m.user_id = u.id
        ORDER BY d.id IS DISTINCT FROM u.chosen_depart_id, d.id LIMIT 1
    ) d;

CREATE FUNCTION departs_managed_by(who bigint) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT DISTINCT d.id FROM sys_depart_manager m JOIN sys_depart top ON top.id = m.depart_id
    JOIN sys_depart d ON starts_with(d.org_code, top.org_code) WHERE m.user_id = who
$$;

-- A role with a department is that department's own, and only its members can hold it.
ALTER TABLE sys_role ADD depart_id bigint REFERENCES sys_depart;

CREATE TABLE sys_depart_role_user (
    user_id bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    role_id bigint NOT NULL REFERENCES sys_role,
    PRIMARY KEY (user_id, role_id)
);
CREATE INDEX ON sys_depart_role_user (role_id);

-- What a tenant has added to the menu, or changed of a built-in entry.
CREATE TABLE sys_permission (
    number      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- The entry's id. For anything but a folder it is also the permission that grants it.
    id          text NOT NULL UNIQUE,
    kind        text NOT NULL CHECK (kind IN ('override', 'folder', 'page', 'button')),
    -- Named as the wire contract names them. An override has only those that differ from the code's.
    settings    jsonb NOT NULL,
    url         text GENERATED ALWAYS AS (settings ->> 'url') STORED,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);

CREATE TABLE sys_data_rule (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- The API base of its page.
    resource        text NOT NULL,
    rule_name       text NOT NULL,
    rule_column     text NOT NULL,
    rule_conditions text NOT NULL,
    rule_value      text NOT NULL,
    enabled         boolean NOT NULL,
    create_by       text NOT NULL,
    create_time     timestamptz NOT NULL,
    update_by       text,
    update_time     timestamptz,
    UNIQUE (resource, rule_name)
);

CREATE TABLE sys_role_rule (
    role_id bigint NOT NULL REFERENCES sys_role ON DELETE CASCADE,
    rule_id bigint NOT NULL REFERENCES sys_data_rule,
    PRIMARY KEY (role_id, rule_id)
);

-- These bind every role of the department.
CREATE TABLE sys_depart_rule (
    depart_id bigint NOT NULL REFERENCES sys_depart ON DELETE CASCADE,
    rule_id   bigint NOT NULL REFERENCES sys_data_rule,
    PRIMARY KEY (depart_id, rule_id)
);
