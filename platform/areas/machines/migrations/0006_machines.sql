CREATE TABLE machine (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sn               text NOT NULL,
    model_id         bigint NOT NULL REFERENCES machine_model,
    imei             text,
    built_on         date,
    remark           text,
    status           text NOT NULL DEFAULT 'in_stock' CHECK (status IN (
        'planned', 'built', 'in_stock', 'in_transit', 'dealer_stock', 'in_service', 'returned', 'cancelled', 'voided')),
    dealer_id        bigint REFERENCES dealer,
    terminal_id      bigint,
    warranty_ends_on date,
    key_parts_end_on date,
    firmware         text,
    last_seen_at     timestamptz,
    version          bigint NOT NULL DEFAULT 1,
    create_by        text NOT NULL,
    create_time      timestamptz NOT NULL,
    update_by        text,
    update_time      timestamptz
);
CREATE UNIQUE INDEX machine_sn_key ON machine (lower(sn));
CREATE UNIQUE INDEX machine_imei_key ON machine (lower(imei)) WHERE imei IS NOT NULL;
CREATE INDEX ON machine (create_time, id);
CREATE INDEX ON machine (dealer_id, create_time, id) WHERE dealer_id IS NOT NULL;
CREATE INDEX ON machine (model_id);
