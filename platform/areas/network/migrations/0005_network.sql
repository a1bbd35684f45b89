CREATE TABLE sales_area (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name           text NOT NULL,
    parent_id      bigint REFERENCES sales_area,
    manager_id     bigint REFERENCES sys_user,
    -- Only a leaf has any, and no two areas' overlap.
    district_codes text[],
    version        bigint NOT NULL DEFAULT 1,
    create_by      text NOT NULL,
    create_time    timestamptz NOT NULL,
    update_by      text,
    update_time    timestamptz
);
CREATE UNIQUE INDEX sales_area_name_key ON sales_area (lower(name));
CREATE INDEX ON sales_area (parent_id);

-- Each area, paired with itself and with every area below it.
CREATE RECURSIVE VIEW area_subtree (root_id, area_id) AS
SELECT id, id FROM sales_area
UNION SELECT above.root_id, a.id FROM area_subtree above JOIN sales_area a ON a.parent_id = above.area_id;

-- An area holds the districts whose codes start with one of its stems.
CREATE VIEW area_district AS
SELECT id AS area_id, district_stem(code) AS stem FROM sales_area, unnest(district_codes) code;

CREATE TABLE channel (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL,
    trade_type  text NOT NULL,
    owner_id    bigint REFERENCES sys_user,
    remark      text,
    status      text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'disabled')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX channel_name_key ON channel (lower(name));

CREATE TABLE chain (
    id                 bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name               text NOT NULL,
    channel_id         bigint REFERENCES channel,
    contact            text,
    phone              text,
    contract_starts_on date,
    contract_ends_on   date CHECK (contract_ends_on >= contract_starts_on),
    remark             text,
    status             text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'disabled')),
    version            bigint NOT NULL DEFAULT 1,
    create_by          text NOT NULL,
    create_time        timestamptz NOT NULL,
    update_by          text,
    update_time        timestamptz
);
CREATE UNIQUE INDEX chain_name_key ON chain (lower(name));

CREATE TABLE dealer (
    id                 bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code               text NOT NULL,
    name               text NOT NULL,
    credit_code        text,
    contact            text,
    phone              text,
    address            text,
    contract_starts_on date,
    contract_ends_on   date CHECK (contract_ends_on >= contract_starts_on),
    -- Machines to sell each month.
    monthly_target     integer CHECK (monthly_target >= 0),
    documents          text[],
    status             text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'suspended', 'ended')),
    depart_id          bigint,
    version            bigint NOT NULL DEFAULT 1,
    create_by          text NOT NULL,
    create_time        timestamptz NOT NULL,
    update_by          text,
    update_time        timestamptz
);
CREATE UNIQUE INDEX dealer_code_key ON dealer (lower(code));
CREATE UNIQUE INDEX dealer_credit_code_key ON dealer (lower(credit_code)) WHERE credit_code IS NOT NULL;

CREATE TABLE dealer_area (
    dealer_id bigint NOT NULL REFERENCES dealer ON DELETE CASCADE,
    area_id   bigint NOT NULL REFERENCES sales_area,
    PRIMARY KEY (dealer_id, area_id)
);
CREATE INDEX ON dealer_area (area_id);

ALTER TABLE sys_user ADD FOREIGN KEY (dealer_id) REFERENCES dealer;
ALTER TABLE sys_user_area ADD FOREIGN KEY (area_id) REFERENCES sales_area;

-- Spacing, dashes in the phone number and full-width signs do not make another shop.
CREATE FUNCTION shop_identity(phone text, address text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT regexp_replace(phone, '\D', '', 'g') || '@' || regexp_replace(lower(normalize(address, NFKC)), '\s', '', 'g')
$$;

CREATE TABLE terminal (
    id                 bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name               text NOT NULL,
    district_code      text NOT NULL,
    address            text NOT NULL,
    -- WGS 84, as a phone's browser gives them.
    latitude           double precision,
    longitude          double precision CHECK ((latitude IS NULL) = (longitude IS NULL)),
    contact            text,
    phone              text NOT NULL,
    -- Null when headquarters serves it directly.
    dealer_id          bigint REFERENCES dealer,
    channel_id         bigint REFERENCES channel,
    chain_id           bigint REFERENCES chain,
    monthly_cup_target integer CHECK (monthly_cup_target >= 0),
    photos             text[],
    remark             text,
    status             text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'open', 'paused', 'closed')),
    version            bigint NOT NULL DEFAULT 1,
    create_by          text NOT NULL,
    create_time        timestamptz NOT NULL,
    update_by          text,
    update_time        timestamptz
);
CREATE UNIQUE INDEX terminal_address_key ON terminal (shop_identity(phone, address)) WHERE status <> 'closed';
CREATE INDEX ON terminal (phone);
CREATE INDEX ON terminal (dealer_id);
CREATE INDEX ON terminal (channel_id);
CREATE INDEX ON terminal (chain_id);

CREATE TABLE terminal_licence (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    terminal_id bigint NOT NULL REFERENCES terminal,
    kind        text NOT NULL,
    number      text NOT NULL,
    -- Null when it never does.
    expires_on  date,
    scans       text[],
    -- The last warning on the bell, as the validity and the date that it was about.
    warned_of   text,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX terminal_licence_number_key ON terminal_licence (terminal_id, kind, lower(number));

-- Whether a sale in this district is the dealer's to make. A dealer that has been given no district is not
-- confined, and neither is headquarters, which is null.
CREATE FUNCTION dealer_covers(dealer bigint, district text) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT coalesce(bool_or(starts_with($2, d.stem)), true)
    FROM dealer_area own JOIN area_subtree s ON s.root_id = own.area_id JOIN area_district d ON d.area_id = s.area_id
    WHERE own.dealer_id = $1
$$;

-- The rest is what the scope "assigned areas" reaches. A dealer or a district that is in no area is nobody's
-- alone, so all reach it.

CREATE FUNCTION areas_of(who bigint) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    WITH RECURSIVE reached AS (
        SELECT area_id FROM sys_user_area WHERE user_id = who
        UNION SELECT a.id FROM reached JOIN sales_area a ON a.parent_id = reached.area_id)
    SELECT area_id FROM reached
$$;

CREATE FUNCTION dealers_in_areas_of(who bigint) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT d.id FROM dealer d LEFT JOIN dealer_area a ON a.dealer_id = d.id
    WHERE a.area_id IS NULL OR a.area_id IN (SELECT * FROM areas_of(who))
$$;

CREATE FUNCTION stems_beyond_areas_of(who bigint) RETURNS SETOF text LANGUAGE sql STABLE AS $$
    SELECT stem FROM area_district WHERE area_id NOT IN (SELECT * FROM areas_of(who))
$$;

-- A dealer's terminal goes with its dealer, and a directly served one with its district.
CREATE FUNCTION terminals_in_areas_of(who bigint) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT id FROM terminal WHERE CASE
        WHEN dealer_id IS NULL THEN NOT district_code ^@ ANY (ARRAY(SELECT * FROM stems_beyond_areas_of(who)))
        ELSE dealer_id IN (SELECT * FROM dealers_in_areas_of(who)) END
$$;
