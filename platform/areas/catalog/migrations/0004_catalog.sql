CREATE TABLE machine_model (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code              text NOT NULL,
    name              text NOT NULL,
    hardware_revision text,
    categories        text[],
    price_fen         bigint NOT NULL CHECK (price_fen >= 0),
    warranty_months   integer NOT NULL CHECK (warranty_months >= 0),
    key_parts_months  integer NOT NULL CHECK (key_parts_months >= 0),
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

CREATE TABLE part (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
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
