CREATE TABLE machine_model (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code              text NOT NULL,
    name              text NOT NULL,
    hardware_revision text,
    categories        text[],
    price_fen         bigint NOT NULL CHECK (price_fen >= 0),
    warranty_months   integer NOT NULL CHECK (warranty_months >= 0),
    key_parts_months  integer NOT NULL CHECK (key_parts_months >= 0),
    -- Null where the tenant's settings hold.
    earth_limit       double precision,
    insulation_limit  double precision,
    leakage_limit     double precision,
    photo             text,
    remark            text,
    status            text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'disabled')),
    version           bigint NOT NULL DEFAULT 1,
    create_by         text NOT NULL,
    create_time       timestamptz NOT NULL,
    update_by         text,
    update_time       timestamptz
);
CREATE UNIQUE INDEX machine_model_code_key ON machine_model (lower(code));

-- Parts and food share their ids and their codes, so that the view `material` can list both.
CREATE SEQUENCE material_id;

CREATE TABLE part (
    id          bigint PRIMARY KEY DEFAULT nextval('material_id'),
    code        text NOT NULL,
    name        text NOT NULL,
    unit        text NOT NULL,
    is_key      boolean NOT NULL,
    price_fen   bigint NOT NULL CHECK (price_fen >= 0),
    cost_fen    bigint CHECK (cost_fen >= 0),
    status      text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'disabled')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX part_code_key ON part (lower(code));

CREATE TABLE food (
    id          bigint PRIMARY KEY DEFAULT nextval('material_id'),
    code        text NOT NULL,
    name        text NOT NULL,
    unit        text NOT NULL,
    shelf_days  integer NOT NULL CHECK (shelf_days > 0),
    storage     text,
    cost_fen    bigint CHECK (cost_fen >= 0),
    status      text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'disabled')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX food_code_key ON food (lower(code));

CREATE VIEW material AS
SELECT id, 'part' AS kind, code, name, unit, NULL::integer AS shelf_days, cost_fen, status, create_time FROM part
UNION ALL
SELECT id, 'food', code, name, unit, shelf_days, cost_fen, status, create_time FROM food;

-- A unique index cannot span two tables. This fails as the table's own index would.
CREATE FUNCTION refuse_taken_material_code() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM material WHERE lower(code) = lower(NEW.code) AND kind <> TG_TABLE_NAME) THEN
        RAISE unique_violation USING CONSTRAINT = TG_TABLE_NAME || '_code_key';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER code_is_free BEFORE INSERT ON part FOR EACH ROW EXECUTE FUNCTION refuse_taken_material_code();
CREATE TRIGGER code_is_free BEFORE INSERT ON food FOR EACH ROW EXECUTE FUNCTION refuse_taken_material_code();

-- One version of a model's bill of materials. Its lines never change.
CREATE TABLE bom (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL,
    model_id    bigint NOT NULL REFERENCES machine_model,
    remark      text,
    status      text NOT NULL DEFAULT 'current' CHECK (status IN ('current', 'superseded')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE INDEX ON bom (model_id);
CREATE UNIQUE INDEX ON bom (model_id) WHERE status = 'current';

CREATE TABLE bom_line (
    bom_id   bigint NOT NULL REFERENCES bom ON DELETE CASCADE,
    position integer NOT NULL,
    part_id  bigint NOT NULL REFERENCES part,
    quantity integer NOT NULL CHECK (quantity > 0),
    PRIMARY KEY (bom_id, part_id)
);

CREATE TABLE fault_code (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    model_id    bigint NOT NULL REFERENCES machine_model,
    code        text NOT NULL,
    meaning     text NOT NULL,
    severity    text NOT NULL CHECK (severity IN ('minor', 'major', 'critical')),
    remedy      text,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX fault_code_code_key ON fault_code (model_id, lower(code));

CREATE TABLE supplier (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name            text NOT NULL,
    credit_code     text,
    licence_ends_on date,
    contact         text,
    phone           text,
    documents       text[],
    remark          text,
    status          text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'blocked')),
    version         bigint NOT NULL DEFAULT 1,
    create_by       text NOT NULL,
    create_time     timestamptz NOT NULL,
    update_by       text,
    update_time     timestamptz
);
CREATE UNIQUE INDEX supplier_name_key ON supplier (lower(name));
CREATE UNIQUE INDEX supplier_credit_code_key ON supplier (lower(credit_code));

CREATE TABLE supplier_part (
    supplier_id bigint NOT NULL REFERENCES supplier ON DELETE CASCADE,
    part_id     bigint NOT NULL REFERENCES part,
    PRIMARY KEY (supplier_id, part_id)
);

CREATE TABLE supplier_food (
    supplier_id bigint NOT NULL REFERENCES supplier ON DELETE CASCADE,
    food_id     bigint NOT NULL REFERENCES food,
    PRIMARY KEY (supplier_id, food_id)
);

CREATE TABLE lot (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no           text NOT NULL UNIQUE,
    -- What pickers call it: its material, and the supplier's number or the day that it came.
    label        text NOT NULL,
    part_id      bigint REFERENCES part,
    food_id      bigint REFERENCES food,
    material_id  bigint NOT NULL GENERATED ALWAYS AS (coalesce(part_id, food_id)) STORED,
    supplier_id  bigint REFERENCES supplier,
    supplier_lot text,
    made_on      date,
    -- The last day that it may be issued.
    expires_on   date,
    cost_fen     bigint CHECK (cost_fen >= 0),
    status       text NOT NULL CHECK (status IN ('pending', 'passed', 'failed', 'voided')),
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz,
    CHECK (num_nonnulls(part_id, food_id) = 1),
    CHECK ((food_id IS NULL) = (expires_on IS NULL))
);
CREATE INDEX ON lot (material_id);
CREATE INDEX ON lot (supplier_id);

CREATE TABLE quality_report (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no           text NOT NULL UNIQUE,
    lot_id       bigint NOT NULL REFERENCES lot,
    reason       text,
    sample_size  integer CHECK (sample_size > 0),
    inspector    text,
    inspected_on date,
    files        text[],
    remark       text,
    status       text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'passed', 'failed', 'cancelled')),
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz
);
CREATE INDEX ON quality_report (lot_id);
CREATE UNIQUE INDEX ON quality_report (lot_id) WHERE status = 'pending';

CREATE TABLE quality_reading (
    report_id   bigint NOT NULL REFERENCES quality_report ON DELETE CASCADE,
    position    integer NOT NULL,
    item        text NOT NULL,
    reading     double precision NOT NULL,
    lower_limit double precision,
    upper_limit double precision,
    passed      boolean NOT NULL,
    PRIMARY KEY (report_id, position)
);
