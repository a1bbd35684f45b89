-- One row. Writers raise a version in their own transaction, and every request reads it.
CREATE TABLE tenant_state (
    singleton        boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    version          bigint NOT NULL DEFAULT 1,
    policy_version   bigint NOT NULL DEFAULT 1,
    registry_version bigint NOT NULL DEFAULT 0,
    clock_at         timestamptz,
    clock_was_set    boolean NOT NULL DEFAULT false,
    -- The package's quotas, as of registry_version. Null sets no bound.
    max_users         bigint,
    max_machines      bigint,
    max_storage_bytes bigint
);
INSERT INTO tenant_state DEFAULT VALUES;

CREATE TABLE audit_log (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    log_type      smallint NOT NULL,
    log_content   text NOT NULL,
    operate_type  smallint,
    user_id       bigint,
    userid        text NOT NULL,
    username      text NOT NULL,
    ip            text,
    method        text NOT NULL,
    request_param text,
    cost_time     bigint NOT NULL,
    create_time   timestamptz NOT NULL
);
CREATE INDEX ON audit_log (create_time, id);

CREATE TABLE idempotency_key (
    user_id     bigint NOT NULL,
    key         text NOT NULL,
    fingerprint text NOT NULL,
    result      text,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_id, key)
);

CREATE TABLE job (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind        text NOT NULL,
    title       text NOT NULL,
    resource    text,
    payload     jsonb NOT NULL,
    -- A user's job runs with that user's rights as they are when it starts.
    user_id     bigint,
    permission  text,
    ip          text,
    status      text NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'running', 'done', 'failed')),
    -- Business time; null means at once.
    due_at      timestamptz,
    -- Real time: the end of a back-off while queued, of the lease while running.
    held_until  timestamptz NOT NULL DEFAULT now(),
    attempts    integer NOT NULL DEFAULT 0,
    done        bigint NOT NULL DEFAULT 0,
    total       bigint,
    result      jsonb,
    error       text,
    create_time timestamptz NOT NULL,
    finished_at timestamptz
);
CREATE INDEX ON job (id) WHERE status IN ('queued', 'running');
CREATE INDEX ON job (user_id, id);

CREATE TABLE job_item (
    job_id  bigint NOT NULL REFERENCES job ON DELETE CASCADE,
    row_id  bigint NOT NULL,
    label   text NOT NULL,
    -- Null until the row has been tried.
    ok      boolean,
    message text,
    PRIMARY KEY (job_id, row_id)
);

CREATE TABLE schedule (
    kind    text PRIMARY KEY,
    next_at timestamptz NOT NULL
);

CREATE TABLE stored_file (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key          text NOT NULL UNIQUE,
    name         text NOT NULL,
    content_type text NOT NULL,
    user_id      bigint,
    -- Real time; null keeps the file.
    expires_at   timestamptz
);
