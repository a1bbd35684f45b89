-- Warehouses, dealers and engineers hold parts and food, and are one list: the view `stock_holder`.
-- A holder's id there is its own, plus 1, 2 or 3 × 10^12 for its kind.
CREATE FUNCTION holder_of_kind(holder bigint, kind integer) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN holder / 1000000000000 = kind THEN holder % 1000000000000 END
$$;

CREATE TABLE material_stock (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    holder_id    bigint NOT NULL,
    -- These keep a holder from being deleted.
    warehouse_id bigint REFERENCES warehouse GENERATED ALWAYS AS (holder_of_kind(holder_id, 1)) STORED,
    dealer_id    bigint REFERENCES dealer GENERATED ALWAYS AS (holder_of_kind(holder_id, 2)) STORED,
    engineer_id  bigint REFERENCES sys_user GENERATED ALWAYS AS (holder_of_kind(holder_id, 3)) STORED,
    lot_id       bigint NOT NULL REFERENCES lot,
    -- Always the sum of its entries.
    quantity     bigint NOT NULL DEFAULT 0 CHECK (quantity >= 0),
    create_time  timestamptz NOT NULL,
    UNIQUE (holder_id, lot_id),
    CHECK (num_nonnulls(warehouse_id, dealer_id, engineer_id) = 1)
);
CREATE INDEX ON material_stock (lot_id);

-- Every change of stock. Rows are appended, and never change.
CREATE TABLE material_entry (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    holder_id     bigint NOT NULL,
    lot_id        bigint NOT NULL,
    -- Negative on the way out.
    quantity      bigint NOT NULL CHECK (quantity <> 0),
    moved_on      date NOT NULL,
    action        text NOT NULL,
    -- The API base of its document's page, and the document's id and number.
    document_base text NOT NULL,
    document_id   bigint NOT NULL,
    document_no   text NOT NULL,
    create_by     text NOT NULL,
    create_time   timestamptz NOT NULL,
    FOREIGN KEY (holder_id, lot_id) REFERENCES material_stock (holder_id, lot_id)
);
CREATE INDEX ON material_entry (holder_id, lot_id);
CREATE INDEX ON material_entry (lot_id);
CREATE INDEX ON material_entry (document_id, document_base);
CREATE INDEX ON material_entry (create_time, id);

CREATE TABLE material_receipt (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no           text NOT NULL UNIQUE,
    supplier_id  bigint NOT NULL REFERENCES supplier,
    warehouse_id bigint NOT NULL REFERENCES warehouse,
    delivery_no  text,
    files        text[],
    remark       text,
    status       text NOT NULL DEFAULT 'posted' CHECK (status IN ('posted', 'reversed')),
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz
);

CREATE TABLE material_receipt_line (
    receipt_id   bigint NOT NULL REFERENCES material_receipt ON DELETE CASCADE,
    position     integer NOT NULL,
    material_id  bigint NOT NULL,
    quantity     integer NOT NULL CHECK (quantity > 0),
    supplier_lot text,
    made_on      date,
    lot_id       bigint NOT NULL REFERENCES lot,
    PRIMARY KEY (receipt_id, position)
);

CREATE TABLE material_opening (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no           text NOT NULL UNIQUE,
    holder_id    bigint NOT NULL,
    material_id  bigint NOT NULL,
    quantity     integer NOT NULL CHECK (quantity > 0),
    supplier_id  bigint REFERENCES supplier,
    supplier_lot text,
    made_on      date,
    lot_id       bigint NOT NULL REFERENCES lot,
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz
);
CREATE INDEX ON material_opening (holder_id, material_id);

CREATE TABLE material_move (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no          text NOT NULL UNIQUE,
    kind        text NOT NULL CHECK (kind IN ('transfer', 'issue', 'discard', 'return')),
    from_id     bigint NOT NULL,
    to_id       bigint CHECK (to_id <> from_id),
    remark      text,
    status      text NOT NULL DEFAULT 'posted' CHECK (status IN ('posted', 'reversed')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz,
    CHECK ((kind = 'transfer') = (to_id IS NOT NULL))
);

CREATE TABLE material_move_line (
    move_id     bigint NOT NULL REFERENCES material_move ON DELETE CASCADE,
    position    integer NOT NULL,
    material_id bigint NOT NULL,
    quantity    integer NOT NULL CHECK (quantity > 0),
    lot_id      bigint NOT NULL REFERENCES lot,
    PRIMARY KEY (move_id, position)
);

CREATE TABLE material_count (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no          text NOT NULL UNIQUE,
    holder_id   bigint NOT NULL,
    remark      text,
    status      text NOT NULL CHECK (status IN ('pending', 'done', 'rejected')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);

CREATE TABLE material_count_line (
    count_id bigint NOT NULL REFERENCES material_count ON DELETE CASCADE,
    position integer NOT NULL,
    lot_id   bigint NOT NULL REFERENCES lot,
    counted  integer NOT NULL CHECK (counted >= 0),
    -- What the books said when it was counted.
    booked   bigint NOT NULL,
    PRIMARY KEY (count_id, lot_id)
);

CREATE TABLE part_request (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no          text NOT NULL UNIQUE,
    holder_id   bigint NOT NULL,
    dealer_id   bigint REFERENCES dealer GENERATED ALWAYS AS (holder_of_kind(holder_id, 2)) STORED,
    engineer_id bigint REFERENCES sys_user GENERATED ALWAYS AS (holder_of_kind(holder_id, 3)) STORED,
    from_id     bigint,
    waybill     text,
    remark      text,
    status      text NOT NULL DEFAULT 'requested'
        CHECK (status IN ('requested', 'shipped', 'received', 'rejected', 'cancelled')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE INDEX ON part_request (engineer_id);

CREATE TABLE part_request_line (
    request_id bigint NOT NULL REFERENCES part_request ON DELETE CASCADE,
    position   integer NOT NULL,
    part_id    bigint NOT NULL REFERENCES part,
    quantity   integer NOT NULL CHECK (quantity > 0),
    PRIMARY KEY (request_id, part_id)
);

-- Engineers are the users with a role for their own jobs, and anyone who has asked for parts or has held some.
-- An engineer's `dealer_id` is the company that employs them.
CREATE VIEW stock_holder AS
SELECT 1000000000000 + id AS id, 'warehouse' AS kind, name AS code, name, status = 'active' AS active,
       NULL::bigint AS dealer_id, NULL::bigint AS engineer_id, create_time
FROM warehouse
UNION ALL
SELECT 2000000000000 + id, 'dealer', code, name, status = 'active', id, NULL, create_time FROM dealer
UNION ALL
SELECT 3000000000000 + id, 'engineer', username, realname, status = 1, dealer_id, id, create_time FROM sys_user u
WHERE EXISTS (SELECT FROM sys_user_role held JOIN sys_role r ON r.id = held.role_id WHERE held.user_id = u.id AND r.scope = 'own')
   OR EXISTS (SELECT FROM part_request WHERE engineer_id = u.id)
   OR EXISTS (SELECT FROM material_stock WHERE holder_id = 3000000000000 + u.id);
CREATE INDEX ON dealer ((2000000000000 + id));
CREATE INDEX ON sys_user ((3000000000000 + id));
