-- One row.
CREATE TABLE sign_in_setting (
    singleton         boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    phone_login       boolean NOT NULL DEFAULT true,
    password_recovery boolean NOT NULL DEFAULT true,
    registration      boolean NOT NULL DEFAULT false
);
INSERT INTO sign_in_setting DEFAULT VALUES;

ALTER TABLE sys_session
    ADD COLUMN way          text,
    ADD COLUMN user_agent   text,
    -- To the minute. Null for an API key that was never used.
    ADD COLUMN last_seen_at timestamptz;

ALTER TABLE sys_user ADD COLUMN nickname text;

-- Every request for a code has a row, whether or not anybody has the address, so that throttles treat all alike.
CREATE TABLE verification_code (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    purpose    text NOT NULL,
    address    text NOT NULL,
    user_id    bigint REFERENCES sys_user ON DELETE CASCADE,
    -- Keyed, because a plain hash of six digits hides nothing. Null if no code was sent, or it has been used.
    signature  text,
    attempts   integer NOT NULL DEFAULT 0,
    ip         text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON verification_code (address, id);
CREATE INDEX ON verification_code (created_at);

CREATE TABLE sys_registration (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    username    text NOT NULL,
    realname    text NOT NULL,
    phone       text NOT NULL,
    email       text,
    remark      text,
    -- An Argon2id hash, until the application is decided.
    password    text,
    status      text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'approved', 'rejected')),
    reason      text,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX ON sys_registration (lower(username)) WHERE status = 'pending';
CREATE UNIQUE INDEX ON sys_registration (phone) WHERE status = 'pending';

CREATE TABLE sys_user_totp (
    user_id         bigint PRIMARY KEY REFERENCES sys_user ON DELETE CASCADE,
    -- Encrypted under a key derived from the installation's.
    secret          bytea NOT NULL,
    -- Null until a first code shows that the authenticator has the secret.
    enabled_at      timestamptz,
    -- No code of this 30-second step, or of an earlier one, is taken again.
    last_step       bigint NOT NULL DEFAULT 0,
    -- SHA-256 of each unused one.
    recovery_codes  text[] NOT NULL DEFAULT '{}',
    failures        integer NOT NULL DEFAULT 0,
    last_failure_at timestamptz
);

CREATE TABLE two_step_role (
    role_id bigint PRIMARY KEY REFERENCES sys_role ON DELETE CASCADE
);

-- Directly, or in a department.
CREATE VIEW role_member AS
    SELECT user_id, role_id FROM sys_user_role UNION ALL SELECT user_id, role_id FROM sys_depart_role_user;

-- A sign-in that has passed its first step.
CREATE TABLE pending_sign_in (
    token_hash text PRIMARY KEY,
    user_id    bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    way        text NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON pending_sign_in (user_id);

CREATE TABLE identity_provider (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code          text NOT NULL,
    name          text NOT NULL,
    protocol      text NOT NULL CHECK (protocol IN ('oidc', 'cas')),
    server_url    text NOT NULL,
    site_url      text NOT NULL,
    client_id     text,
    sealed_secret bytea,
    status        text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'disabled')),
    version       bigint NOT NULL DEFAULT 1,
    create_by     text NOT NULL,
    create_time   timestamptz NOT NULL,
    update_by     text,
    update_time   timestamptz
);
CREATE UNIQUE INDEX identity_provider_code_key ON identity_provider (lower(code));

CREATE TABLE linked_account (
    provider_id bigint NOT NULL REFERENCES identity_provider,
    subject     text NOT NULL,
    user_id     bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    label       text NOT NULL,
    linked_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (provider_id, subject),
    UNIQUE (user_id, provider_id)
);

-- A browser's trip to an identity provider and back.
CREATE TABLE provider_visit (
    token_hash  text PRIMARY KEY,
    provider_id bigint NOT NULL REFERENCES identity_provider ON DELETE CASCADE,
    -- Set when a signed-in user went to link an account.
    user_id     bigint REFERENCES sys_user ON DELETE CASCADE,
    returned    boolean NOT NULL DEFAULT false,
    -- Whom the provider vouched for, while that account waits to be linked.
    subject     text,
    label       text,
    ip          text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON provider_visit (ip, created_at);

-- A key acts as a user of its own, so that scopes, jobs, retries and logs treat it as they treat anybody.
-- That user has status 3: it is not listed, counted or written to, and cannot sign in.
ALTER TABLE sys_user DROP CONSTRAINT sys_user_status_check, ADD CONSTRAINT sys_user_status_check CHECK (status IN (1, 2, 3));

CREATE TABLE sys_api_key (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name         text NOT NULL,
    role_id      bigint NOT NULL REFERENCES sys_role,
    dealer_id    bigint,
    remark       text,
    user_id      bigint UNIQUE REFERENCES sys_user ON DELETE CASCADE,
    -- The key's last characters. The key itself is not stored: its session's id is a hash of it.
    hint         text,
    -- Real time, as is the next.
    expires_at   timestamptz NOT NULL,
    revoked_at   timestamptz,
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz
);
CREATE UNIQUE INDEX sys_api_key_name_key ON sys_api_key (lower(name));

-- For a user's own activity.
CREATE INDEX audit_log_by_user ON audit_log (user_id, id);
CREATE INDEX audit_log_by_name_tried ON audit_log (lower(userid)) WHERE user_id IS NULL;
