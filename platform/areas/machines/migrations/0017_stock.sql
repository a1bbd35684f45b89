CREATE TABLE stock_document (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no              text NOT NULL UNIQUE,
    kind            text NOT NULL CHECK (kind IN ('receipt', 'shipment', 'return', 'move', 'count')),
    status          text NOT NULL CHECK (status IN ('shipped', 'short', 'received', 'cancelled', 'pending', 'rejected', 'done')),
    warehouse_id    bigint REFERENCES warehouse,
    to_warehouse_id bigint REFERENCES warehouse,
    dealer_id       bigint REFERENCES dealer,
    -- A count may be of one model.
    model_id        bigint REFERENCES machine_model,
    waybill         text,
    remark          text,
    photos          text[],
    version         bigint NOT NULL DEFAULT 1,
    create_by       text NOT NULL,
    create_time     timestamptz NOT NULL,
    update_by       text,
    update_time     timestamptz
);
CREATE INDEX ON stock_document (create_time, id);
CREATE INDEX ON stock_document (dealer_id) WHERE dealer_id IS NOT NULL;

CREATE TABLE stock_line (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    document_id bigint NOT NULL REFERENCES stock_document,
    machine_id  bigint NOT NULL REFERENCES machine,
    outcome     text NOT NULL,
    -- The machine's last move when the line was written, by which a count knows that it has moved since.
    last_move   bigint,
    create_time timestamptz NOT NULL,
    UNIQUE (document_id, machine_id)
);
CREATE INDEX ON stock_line (machine_id);
CREATE INDEX ON stock_line (create_time, id);
