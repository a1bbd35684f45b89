CREATE TABLE warehouse (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL,
    address     text,
    contact     text,
    phone       text,
    is_default  boolean NOT NULL DEFAULT false,
    status      text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'disabled')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz,
    CHECK (status = 'active' OR NOT is_default)
);
CREATE UNIQUE INDEX warehouse_name_key ON warehouse (lower(name));
CREATE UNIQUE INDEX ON warehouse (is_default) WHERE is_default;
INSERT INTO warehouse (name, is_default, create_by, create_time) VALUES ('总仓', true, 'system', now());

CREATE TABLE machine (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sn               text NOT NULL,
    model_id         bigint NOT NULL REFERENCES machine_model,
    imei             text,
    iccid            text,
    built_on         date,
    remark           text,
    -- What its QR code holds, since serial numbers can be guessed.
    public_token     uuid NOT NULL DEFAULT gen_random_uuid(),
    status           text NOT NULL DEFAULT 'in_stock' CHECK (status IN (
        'planned', 'built', 'in_stock', 'in_transit', 'dealer_stock', 'in_service', 'returned', 'cancelled', 'voided')),
    warehouse_id     bigint REFERENCES warehouse,
    -- In transit, the dealer at either end; at a terminal, the terminal's.
    dealer_id        bigint REFERENCES dealer,
    terminal_id      bigint REFERENCES terminal,
    -- The day of its last move; null if it has made none.
    moved_on         date,
    warranty_ends_on date,
    key_parts_end_on date,
    firmware         text,
    last_seen_at     timestamptz,
    depart_id        bigint,
    version          bigint NOT NULL DEFAULT 1,
    create_by        text NOT NULL,
    create_time      timestamptz NOT NULL,
    update_by        text,
    update_time      timestamptz,
    CONSTRAINT machine_has_one_holder CHECK (
        (warehouse_id IS NOT NULL) = (status IN ('in_stock', 'returned'))
        AND (terminal_id IS NOT NULL) = (status IN ('in_service', 'cancelled'))
        AND (terminal_id IS NOT NULL OR (dealer_id IS NOT NULL) = (status IN ('in_transit', 'dealer_stock'))))
);
CREATE UNIQUE INDEX machine_sn_key ON machine (lower(sn));
CREATE UNIQUE INDEX machine_imei_key ON machine (lower(imei)) WHERE imei IS NOT NULL;
CREATE UNIQUE INDEX machine_iccid_key ON machine (lower(iccid)) WHERE iccid IS NOT NULL;
CREATE UNIQUE INDEX ON machine (public_token);
CREATE INDEX ON machine (create_time, id);
CREATE INDEX ON machine (dealer_id, create_time, id) WHERE dealer_id IS NOT NULL;
CREATE INDEX ON machine (terminal_id) WHERE terminal_id IS NOT NULL;
CREATE INDEX ON machine (model_id);

-- Every change of a machine's state or holder. Rows are appended, and never change.
CREATE TABLE machine_move (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    machine_id        bigint NOT NULL REFERENCES machine,
    -- The day that it counts for, which a late entry puts before `create_time`.
    moved_on          date NOT NULL,
    action            text NOT NULL,
    from_status       text NOT NULL,
    from_warehouse_id bigint REFERENCES warehouse,
    from_dealer_id    bigint REFERENCES dealer,
    from_terminal_id  bigint REFERENCES terminal,
    to_status         text NOT NULL,
    to_warehouse_id   bigint REFERENCES warehouse,
    to_dealer_id      bigint REFERENCES dealer,
    to_terminal_id    bigint REFERENCES terminal,
    -- The API base of its document's page, and the document's id and number.
    document_base     text,
    document_id       bigint,
    document_no       text,
    create_by         text NOT NULL,
    create_time       timestamptz NOT NULL
);
CREATE INDEX ON machine_move (machine_id, id);
CREATE INDEX ON machine_move (moved_on);

-- How each machine began. Opening stock has no move of its own, which would double the writes of an import:
-- it began where its first move starts, or else where it still is.
CREATE VIEW machine_origin AS
SELECT m.id AS machine_id,
       least((m.create_time AT TIME ZONE INTERVAL '08:00')::date, first.moved_on) AS began_on,
       coalesce(first.from_status, m.status) AS status,
       CASE WHEN first.id IS NULL THEN m.warehouse_id ELSE first.from_warehouse_id END AS warehouse_id,
       CASE WHEN first.id IS NULL THEN m.dealer_id ELSE first.from_dealer_id END AS dealer_id,
       CASE WHEN first.id IS NULL THEN m.terminal_id ELSE first.from_terminal_id END AS terminal_id
FROM machine m
LEFT JOIN LATERAL (SELECT * FROM machine_move WHERE machine_id = m.id ORDER BY id LIMIT 1) first ON true;
