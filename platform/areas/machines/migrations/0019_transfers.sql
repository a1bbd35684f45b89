CREATE TABLE terminal_transfer (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no             text NOT NULL UNIQUE,
    kind           text NOT NULL CHECK (kind IN ('shop', 'machine')),
    -- The shop that changes dealer, or that the machine leaves.
    terminal_id    bigint NOT NULL REFERENCES terminal,
    machine_id     bigint REFERENCES machine CHECK ((machine_id IS NOT NULL) = (kind = 'machine')),
    -- Null is headquarters, on either side.
    from_dealer_id bigint REFERENCES dealer,
    to_dealer_id   bigint REFERENCES dealer,
    -- Where the machine goes, which its receiver may be left to choose.
    to_terminal_id bigint REFERENCES terminal,
    -- Copies, because only one side can look the shop up at any time.
    address        text NOT NULL,
    sns            text[],
    reason         text,
    status         text NOT NULL CHECK (status IN ('requested', 'accepted', 'done', 'rejected', 'cancelled')),
    version        bigint NOT NULL DEFAULT 1,
    create_by      text NOT NULL,
    create_time    timestamptz NOT NULL,
    update_by      text,
    update_time    timestamptz,
    CHECK (kind = 'shop' OR status NOT IN ('accepted', 'done') OR to_terminal_id IS NOT NULL)
);
CREATE UNIQUE INDEX ON terminal_transfer (terminal_id, machine_id) NULLS NOT DISTINCT
    WHERE status IN ('requested', 'accepted');
CREATE INDEX ON terminal_transfer (terminal_id);
CREATE INDEX ON terminal_transfer (machine_id);
CREATE INDEX ON terminal_transfer (from_dealer_id);
CREATE INDEX ON terminal_transfer (to_dealer_id);
