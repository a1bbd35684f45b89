CREATE TABLE sales_area (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX sales_area_name_key ON sales_area (lower(name));

CREATE TABLE dealer (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code        text NOT NULL,
    name        text NOT NULL,
    documents   text[],
    status      text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'suspended', 'ended')),
    depart_id   bigint,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX dealer_code_key ON dealer (lower(code));

CREATE TABLE dealer_area (
    dealer_id bigint NOT NULL REFERENCES dealer ON DELETE CASCADE,
    area_id   bigint NOT NULL REFERENCES sales_area,
    PRIMARY KEY (dealer_id, area_id)
);
CREATE INDEX ON dealer_area (area_id);

ALTER TABLE sys_user ADD FOREIGN KEY (dealer_id) REFERENCES dealer;
ALTER TABLE sys_user_area ADD FOREIGN KEY (area_id) REFERENCES sales_area;

-- The dealers that the scope "assigned areas" reaches. One that is in no area is nobody's alone, so all reach it.
CREATE FUNCTION dealers_in_areas_of(who bigint) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT d.id FROM dealer d LEFT JOIN dealer_area a ON a.dealer_id = d.id
    WHERE a.area_id IS NULL OR a.area_id IN (SELECT area_id FROM sys_user_area WHERE user_id = who)
$$;

CREATE TABLE terminal (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name          text NOT NULL,
    district_code text NOT NULL,
    address       text NOT NULL,
    phone         text NOT NULL,
    -- Null when headquarters serves it directly.
    dealer_id     bigint REFERENCES dealer,
    status        text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'open', 'paused', 'closed')),
    version       bigint NOT NULL DEFAULT 1,
    create_by     text NOT NULL,
    create_time   timestamptz NOT NULL,
    update_by     text,
    update_time   timestamptz
);
CREATE UNIQUE INDEX terminal_address_key ON terminal (phone, address);
CREATE INDEX ON terminal (dealer_id);
