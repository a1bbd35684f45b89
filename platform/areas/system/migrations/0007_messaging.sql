CREATE TABLE sys_announcement (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    title        text NOT NULL,
    msg_abstract text,
    -- Sanitized HTML.
    msg_content  text,
    -- Paths of uploads. Each of the pictures is the `src` of an image in the content.
    pictures     text[],
    attachments  text[],
    -- 1 notice, 2 system message
    msg_category smallint NOT NULL DEFAULT 1 CHECK (msg_category IN (1, 2)),
    priority     text NOT NULL DEFAULT 'L' CHECK (priority IN ('L', 'M', 'H')),
    msg_type     text NOT NULL DEFAULT 'ALL' CHECK (msg_type IN ('ALL', 'USER')),
    start_time   timestamptz,
    end_time     timestamptz,
    open_page    text,
    open_type    text CHECK (open_type IN ('url', 'component')),
    bus_id       text,
    -- Sent from a template. It is listed among sent messages, not among announcements.
    automatic    boolean NOT NULL DEFAULT false,
    -- 0 draft, 1 released, 2 revoked
    status       smallint NOT NULL DEFAULT 0 CHECK (status IN (0, 1, 2)),
    sender       text,
    sender_name  text,
    send_time    timestamptz,
    cancel_time  timestamptz,
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz
);
CREATE INDEX ON sys_announcement (create_time, id) WHERE NOT automatic;

-- The users that the author chose.
CREATE TABLE sys_announcement_user (
    announcement_id bigint NOT NULL REFERENCES sys_announcement ON DELETE CASCADE,
    user_id         bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    PRIMARY KEY (announcement_id, user_id)
);
CREATE INDEX ON sys_announcement_user (user_id);

-- The users that its latest release reached.
CREATE TABLE sys_announcement_send (
    announcement_id bigint NOT NULL REFERENCES sys_announcement ON DELETE CASCADE,
    user_id         bigint NOT NULL REFERENCES sys_user ON DELETE CASCADE,
    read_time       timestamptz,
    PRIMARY KEY (announcement_id, user_id)
);
CREATE INDEX ON sys_announcement_send (user_id, read_time);

CREATE TABLE sys_sms_template (
    id                 bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    template_code      text NOT NULL,
    template_name      text NOT NULL,
    -- 1 SMS, 2 mail, 4 bell
    template_type      smallint NOT NULL CHECK (template_type IN (1, 2, 4)),
    template_content   text NOT NULL,
    template_test_json text,
    provider_code      text,
    version            bigint NOT NULL DEFAULT 1,
    create_by          text NOT NULL,
    create_time        timestamptz NOT NULL,
    update_by          text,
    update_time        timestamptz
);
CREATE UNIQUE INDEX sys_sms_template_template_code_key ON sys_sms_template (lower(template_code));

-- A message holds all that is needed to send it, so a later change to its template does not touch it.
CREATE TABLE sys_message (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    es_type       smallint NOT NULL CHECK (es_type IN (1, 2, 4)),
    es_receiver   text NOT NULL,
    es_title      text NOT NULL,
    es_content    text NOT NULL,
    es_param      text,
    template_code text,
    provider_code text,
    open_page     text,
    bus_id        text,
    -- 0 waiting, 1 sent, 2 failed
    status        smallint NOT NULL DEFAULT 0 CHECK (status IN (0, 1, 2)),
    es_send_time  timestamptz,
    es_send_num   integer NOT NULL DEFAULT 0,
    es_result     text,
    -- Failed attempts since somebody last asked for it to be sent. They set the back-off.
    setbacks      integer NOT NULL DEFAULT 0,
    -- The one job that may send it.
    job_id        bigint,
    -- A one-time code, encrypted. It is erased once the message is sent or given up.
    sealed_code   bytea,
    expires_at    timestamptz,
    version       bigint NOT NULL DEFAULT 1,
    create_by     text NOT NULL,
    create_time   timestamptz NOT NULL,
    update_by     text,
    update_time   timestamptz
);
CREATE INDEX ON sys_message (create_time, id);

-- A tenant without a row uses the platform's.
CREATE TABLE sys_message_account (
    channel  text PRIMARY KEY CHECK (channel IN ('mail', 'sms')),
    settings jsonb NOT NULL,
    -- Encrypted under a key derived from the installation's.
    secret   bytea NOT NULL
);
