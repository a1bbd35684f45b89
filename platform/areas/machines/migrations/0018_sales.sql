CREATE TABLE sale (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no               text NOT NULL UNIQUE,
    machine_id       bigint NOT NULL REFERENCES machine,
    -- The seller. Null is headquarters, selling from `warehouse_id`.
    dealer_id        bigint REFERENCES dealer,
    warehouse_id     bigint REFERENCES warehouse,
    terminal_id      bigint NOT NULL REFERENCES terminal,
    origin           text NOT NULL DEFAULT 'sale' CHECK (origin IN ('sale', 'trade_in', 'opening')),
    sold_on          date,
    price_fen        bigint CHECK (price_fen >= 0),
    status           text NOT NULL DEFAULT 'clean' CHECK (status IN ('flagged', 'clean', 'invalid', 'reversed')),
    flags            text[],
    days_to_enter    integer,
    vetting_note     text,
    -- The warranty as it was sold. The machine has the dates in force.
    warranty_months  integer,
    key_parts_months integer,
    warranty_ends_on date,
    key_parts_end_on date,
    -- When the machine stopped being a shop's by this sale. Until then the sale is live.
    ended_on         date,
    reversed_on      date,
    reversed_from    text,
    is_counted       boolean NOT NULL
        GENERATED ALWAYS AS (sold_on IS NOT NULL AND coalesce(reversed_from, status) = 'clean') STORED,
    remark           text,
    version          bigint NOT NULL DEFAULT 1,
    create_by        text NOT NULL,
    create_time      timestamptz NOT NULL,
    update_by        text,
    update_time      timestamptz,
    CHECK (origin = 'opening' OR sold_on IS NOT NULL AND price_fen IS NOT NULL),
    CHECK (CASE WHEN status = 'reversed' THEN num_nulls(ended_on, reversed_on, reversed_from) = 0
                ELSE num_nonnulls(reversed_on, reversed_from) = 0 END)
);
CREATE UNIQUE INDEX sale_is_live_once ON sale (machine_id) WHERE ended_on IS NULL;
CREATE INDEX ON sale (machine_id);
CREATE INDEX ON sale (terminal_id);
CREATE INDEX ON sale (dealer_id, create_time, id);
CREATE INDEX ON sale (create_time, id);
CREATE INDEX ON sale (sold_on);
CREATE INDEX ON sale (reversed_on) WHERE reversed_on IS NOT NULL;

-- What net sales sum: each clean, dated sale on its day, and its reversal on the day of that.
CREATE VIEW net_sale AS
SELECT id AS sale_id, sold_on AS day, 1 AS units, coalesce(price_fen, 0) AS amount_fen FROM sale WHERE is_counted
UNION ALL
SELECT id, reversed_on, -1, -coalesce(price_fen, 0) FROM sale WHERE is_counted AND reversed_on IS NOT NULL;

CREATE TABLE trade_in (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no              text NOT NULL UNIQUE,
    machine_id      bigint NOT NULL REFERENCES machine,
    new_machine_id  bigint NOT NULL REFERENCES machine CHECK (new_machine_id <> machine_id),
    dealer_id       bigint REFERENCES dealer,
    terminal_id     bigint NOT NULL REFERENCES terminal,
    old_sale_id     bigint NOT NULL REFERENCES sale,
    new_sale_id     bigint REFERENCES sale,
    -- What the credit is worked out from.
    old_sold_on     date,
    old_price_fen   bigint NOT NULL,
    new_price_fen   bigint NOT NULL,
    monthly_percent integer NOT NULL,
    floor_percent   integer NOT NULL,
    -- The credit as of `priced_on`: an estimate until the trade is done.
    priced_on       date NOT NULL,
    full_months     integer,
    rate_percent    integer NOT NULL,
    credit_fen      bigint NOT NULL CHECK (credit_fen BETWEEN 0 AND new_price_fen),
    paid_on         date,
    paid_by         text,
    reason          text,
    photos          text[],
    status          text NOT NULL DEFAULT 'requested'
        CHECK (status IN ('requested', 'approved', 'rejected', 'withdrawn', 'done')),
    version         bigint NOT NULL DEFAULT 1,
    create_by       text NOT NULL,
    create_time     timestamptz NOT NULL,
    update_by       text,
    update_time     timestamptz,
    CHECK ((new_sale_id IS NOT NULL) = (status = 'done')),
    CHECK (paid_on IS NULL OR status = 'done')
);
CREATE UNIQUE INDEX ON trade_in (machine_id) WHERE status IN ('requested', 'approved', 'done');
CREATE UNIQUE INDEX ON trade_in (new_machine_id) WHERE status IN ('requested', 'approved');
CREATE INDEX ON trade_in (machine_id);
CREATE INDEX ON trade_in (new_machine_id);
CREATE INDEX ON trade_in (dealer_id);

CREATE TABLE cancellation (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no          text NOT NULL UNIQUE,
    kind        text NOT NULL CHECK (kind IN ('cancel', 'recover')),
    machine_id  bigint NOT NULL REFERENCES machine,
    dealer_id   bigint REFERENCES dealer,
    terminal_id bigint NOT NULL REFERENCES terminal,
    reason      text NOT NULL,
    status      text NOT NULL DEFAULT 'requested' CHECK (status IN ('requested', 'approved', 'rejected', 'withdrawn')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX ON cancellation (machine_id) WHERE status = 'requested';
CREATE INDEX ON cancellation (machine_id);
CREATE INDEX ON cancellation (dealer_id);

CREATE TABLE pull_back (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no           text NOT NULL UNIQUE,
    machine_id   bigint NOT NULL REFERENCES machine,
    dealer_id    bigint REFERENCES dealer,
    terminal_id  bigint NOT NULL REFERENCES terminal,
    -- Null when it goes to the dealer's stock.
    warehouse_id bigint REFERENCES warehouse CHECK (warehouse_id IS NOT NULL OR dealer_id IS NOT NULL),
    reason       text NOT NULL,
    status       text NOT NULL DEFAULT 'requested' CHECK (status IN ('requested', 'approved', 'rejected', 'withdrawn')),
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz
);
CREATE UNIQUE INDEX ON pull_back (machine_id) WHERE status = 'requested';
CREATE INDEX ON pull_back (machine_id);
CREATE INDEX ON pull_back (dealer_id);
