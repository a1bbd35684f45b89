CREATE TABLE production_order (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no           text NOT NULL UNIQUE,
    model_id     bigint NOT NULL REFERENCES machine_model,
    quantity     integer NOT NULL CHECK (quantity > 0),
    due_on       date NOT NULL,
    -- Where its parts come from.
    warehouse_id bigint NOT NULL REFERENCES warehouse,
    -- Set on release.
    bom_id       bigint REFERENCES bom,
    remark       text,
    status       text NOT NULL DEFAULT 'draft' CHECK (status IN ('draft', 'released', 'completed', 'cancelled')),
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz
);

ALTER TABLE machine ADD production_order_id bigint REFERENCES production_order;
CREATE INDEX ON machine (production_order_id) WHERE production_order_id IS NOT NULL;

-- The lots that went into a machine.
CREATE TABLE machine_part (
    machine_id bigint NOT NULL REFERENCES machine,
    position   integer NOT NULL DEFAULT 0,
    part_id    bigint NOT NULL REFERENCES part,
    lot_id     bigint NOT NULL REFERENCES lot,
    quantity   integer NOT NULL CHECK (quantity > 0),
    PRIMARY KEY (machine_id, lot_id)
);
CREATE INDEX ON machine_part (lot_id);

-- A retest is another row. The latest by (tested_at, id) decides.
CREATE TABLE electrical_report (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no               text NOT NULL UNIQUE,
    machine_id       bigint NOT NULL REFERENCES machine,
    earth            double precision NOT NULL,
    insulation       double precision NOT NULL,
    leakage          double precision NOT NULL,
    withstand        text NOT NULL CHECK (withstand IN ('pass', 'fail')),
    -- The limits that it was judged by.
    earth_limit      double precision NOT NULL,
    insulation_limit double precision NOT NULL,
    leakage_limit    double precision NOT NULL,
    passed           boolean NOT NULL,
    -- What it failed on, in words.
    faults           text,
    tester           text NOT NULL,
    tested_at        timestamptz NOT NULL,
    remark           text,
    version          bigint NOT NULL DEFAULT 1,
    create_by        text NOT NULL,
    create_time      timestamptz NOT NULL,
    update_by        text,
    update_time      timestamptz
);
CREATE INDEX ON electrical_report (machine_id, tested_at, id);
CREATE INDEX ON electrical_report (create_time, id);

CREATE VIEW first_electrical_test AS
SELECT r.machine_id, r.passed, r.tested_at FROM electrical_report r
WHERE NOT EXISTS (
    SELECT FROM electrical_report e WHERE e.machine_id = r.machine_id AND (e.tested_at, e.id) < (r.tested_at, r.id));
