CREATE TABLE import_batch (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    resource     text NOT NULL,
    -- Lets a job that runs again see that it has already stored its rows.
    job_id       bigint UNIQUE,
    file_name    text NOT NULL,
    -- An array, not a row each, which would double the writes of a large import.
    created_ids  bigint[] NOT NULL DEFAULT '{}',
    created_span int8range NOT NULL DEFAULT 'empty',
    create_count bigint NOT NULL DEFAULT 0,
    update_count bigint NOT NULL DEFAULT 0,
    error_count  bigint NOT NULL DEFAULT 0,
    report       text,
    user_id      bigint,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    undone_at    timestamptz
);
CREATE INDEX ON import_batch (resource, id);

-- Each row's history.
CREATE TABLE row_change (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    resource    text NOT NULL,
    row_id      bigint NOT NULL,
    row_version bigint NOT NULL,
    action      text NOT NULL,
    changes     jsonb NOT NULL,
    batch_id    bigint REFERENCES import_batch,
    -- The values that undoing the batch puts back.
    restore     jsonb,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL
);
CREATE INDEX ON row_change (resource, row_id);
CREATE INDEX ON row_change (batch_id) WHERE batch_id IS NOT NULL;

-- Counted by what stands before the number, so no edit or deletion repeats a number.
CREATE TABLE serial_number (
    stem text PRIMARY KEY,
    last bigint NOT NULL
);

CREATE TABLE setting (
    name  text PRIMARY KEY,
    value jsonb NOT NULL
);

-- The start that a district's code shares with everything inside it: 3301 for 330100.
CREATE FUNCTION district_stem(code text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT left(code, CASE WHEN code LIKE '__0000' THEN 2 WHEN code LIKE '____00' THEN 4 ELSE 6 END)
$$;
