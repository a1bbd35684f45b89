CREATE TABLE sys_role (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    role_code   text NOT NULL,
    role_name   text NOT NULL,
    description text,
    scope       text NOT NULL,
    -- A role holds its template's default grants, plus granted, less withdrawn.
    template    text,
    granted     text[] NOT NULL DEFAULT '{}',
    withdrawn   text[] NOT NULL DEFAULT '{}',
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX sys_role_role_code_key ON sys_role (lower(role_code));

CREATE TABLE sys_user (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    username    text NOT NULL,
    realname    text NOT NULL,
    -- An Argon2id hash. An imported user has none, and cannot sign in until given one.
    password    text,
    phone       text,
    email       text,
    work_no     text,
    sex         smallint,
    birthday    date,
    telephone   text,
    dealer_id   bigint,
    -- 1 normal, 2 frozen
    status      smallint NOT NULL DEFAULT 1 CHECK (status IN (1, 2)),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX sys_user_username_key ON sys_user (lower(username));
CREATE UNIQUE INDEX sys_user_phone_key ON sys_user (lower(phone));
CREATE UNIQUE INDEX sys_user_email_key ON sys_user (lower(email));
CREATE UNIQUE INDEX sys_user_work_no_key ON sys_user (lower(work_no));

CREATE TABLE sys_user_role (
    user_id bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    role_id bigint NOT NULL REFERENCES sys_role,
    PRIMARY KEY (user_id, role_id)
);
CREATE INDEX ON sys_user_role (role_id);

CREATE TABLE sys_user_area (
    user_id bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    area_id bigint NOT NULL,
    PRIMARY KEY (user_id, area_id)
);

CREATE TABLE sys_session (
    -- Random, so that a database restored to an earlier time cannot issue an ended session's id again.
    id         bigint PRIMARY KEY,
    user_id    bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    ip         text,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON sys_session (user_id);

CREATE TABLE sign_in_failure (
    username text NOT NULL,
    ip       text NOT NULL,
    at       timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON sign_in_failure (username, at);
CREATE INDEX ON sign_in_failure (ip, at);

CREATE TABLE captcha (
    key        text PRIMARY KEY,
    answer     text NOT NULL,
    expires_at timestamptz NOT NULL
);
