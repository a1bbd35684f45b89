CREATE TABLE prospect (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name          text NOT NULL,
    district_code text NOT NULL,
    address       text NOT NULL,
    contact       text,
    phone         text NOT NULL,
    dealer_id     bigint REFERENCES dealer,
    owner_id      bigint REFERENCES sys_user,
    rival_brand   text,
    progress      text,
    next_step     text,
    next_step_on  date,
    lost_reason   text,
    terminal_id   bigint REFERENCES terminal CHECK ((terminal_id IS NOT NULL) = (status = 'won')),
    status        text NOT NULL DEFAULT 'lead' CHECK (status IN ('lead', 'trial', 'won', 'lost')),
    version       bigint NOT NULL DEFAULT 1,
    create_by     text NOT NULL,
    create_time   timestamptz NOT NULL,
    update_by     text,
    update_time   timestamptz
);
CREATE INDEX ON prospect (dealer_id);
CREATE INDEX ON prospect (terminal_id);

CREATE TABLE activity (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no          text NOT NULL UNIQUE,
    name        text NOT NULL,
    dealer_id   bigint NOT NULL REFERENCES dealer,
    starts_on   date NOT NULL,
    ends_on     date NOT NULL CHECK (ends_on >= starts_on),
    budget_fen  bigint NOT NULL CHECK (budget_fen >= 0),
    plan        text,
    spend_fen   bigint CHECK (spend_fen >= 0),
    outcome     text,
    photos      text[],
    settled_fen bigint CHECK ((settled_fen IS NOT NULL) = (status = 'settled')),
    settled_on  date,
    status      text NOT NULL DEFAULT 'draft'
        CHECK (status IN ('draft', 'approved', 'reported', 'settled', 'rejected', 'cancelled')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE INDEX ON activity (dealer_id);

CREATE TABLE activity_terminal (
    activity_id bigint NOT NULL REFERENCES activity ON DELETE CASCADE,
    terminal_id bigint NOT NULL REFERENCES terminal,
    PRIMARY KEY (activity_id, terminal_id)
);
CREATE INDEX ON activity_terminal (terminal_id);

CREATE TABLE patrol_item (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL,
    guidance    text,
    critical    boolean NOT NULL DEFAULT false,
    sort        integer NOT NULL DEFAULT 100,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE UNIQUE INDEX patrol_item_name_key ON patrol_item (lower(name));

INSERT INTO patrol_item (name, guidance, critical, sort, create_by, create_time)
SELECT *, 'system', now() FROM (VALUES
    ('电源线与接地', '线缆和插头无破损，接地可靠，漏电保护能动作', true, 10),
    ('加热与温控', '能加热到设定温度，防干烧和防溢正常', true, 20),
    ('接触食品的部件', '料仓、管路和出口无残留、无霉变、无异味', true, 30),
    ('水路与密封', '进水和排水通畅，接头不渗漏', false, 40),
    ('研磨部件', '运转无异响，刀片或磨盘无明显磨损', false, 50),
    ('滤芯与水垢', '滤芯未到期，无明显水垢', false, 60),
    ('屏幕与联网', '显示和按键正常，机器在线', false, 70),
    ('试做一杯', '份量、温度和口感正常', false, 80)) item;

CREATE TABLE patrol (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no                text NOT NULL UNIQUE,
    terminal_id       bigint NOT NULL REFERENCES terminal,
    -- The terminal's, for as long as the patrol is due.
    dealer_id         bigint REFERENCES dealer,
    engineer_id       bigint REFERENCES sys_user,
    due_on            date NOT NULL,
    reason            text,
    done_on           date CHECK ((done_on IS NOT NULL) = (status = 'done')),
    score             double precision CHECK ((score IS NOT NULL) = (status = 'done')),
    critical_failures text,
    notes             text,
    photos            text[],
    status            text NOT NULL DEFAULT 'due' CHECK (status IN ('due', 'done', 'cancelled')),
    version           bigint NOT NULL DEFAULT 1,
    create_by         text NOT NULL,
    create_time       timestamptz NOT NULL,
    update_by         text,
    update_time       timestamptz
);
CREATE UNIQUE INDEX ON patrol (terminal_id) WHERE status = 'due';
CREATE INDEX ON patrol (terminal_id, done_on);
CREATE INDEX ON patrol (dealer_id);
CREATE INDEX ON patrol (engineer_id);

-- A copy of the checklist as it was, so that editing the checklist changes no finished patrol.
CREATE TABLE patrol_result (
    patrol_id bigint NOT NULL REFERENCES patrol ON DELETE CASCADE,
    position  integer NOT NULL,
    name      text NOT NULL,
    critical  boolean NOT NULL,
    result    text NOT NULL CHECK (result IN ('pass', 'fail', 'skip')),
    note      text,
    PRIMARY KEY (patrol_id, position)
);

-- The users who can be given jobs: those with a role whose scope is "own jobs".
CREATE VIEW job_taker AS
SELECT id, username, realname, dealer_id, create_time FROM sys_user u
WHERE status = 1 AND del_flag = 0 AND EXISTS (
    SELECT FROM sys_user_role held JOIN sys_role r ON r.id = held.role_id WHERE held.user_id = u.id AND r.scope = 'own');

-- The shops that the scope "own jobs" reaches, and with them their machines.
CREATE FUNCTION terminals_in_jobs_of(who bigint) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT terminal_id FROM patrol WHERE engineer_id = who AND status <> 'cancelled'
$$;

CREATE TABLE tour (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no          text NOT NULL UNIQUE,
    terminal_id bigint NOT NULL REFERENCES terminal,
    -- The terminal's, for as long as the tour is planned.
    dealer_id   bigint REFERENCES dealer,
    visitor_id  bigint REFERENCES sys_user,
    planned_on  date NOT NULL,
    purpose     text,
    radius      integer NOT NULL,
    visited_at  timestamptz CHECK ((visited_at IS NOT NULL) = (status = 'visited')),
    -- Where the phone was, in WGS 84. Lengths are in metres.
    latitude    double precision,
    longitude   double precision,
    accuracy    integer,
    distance    integer,
    presence    text CHECK (presence IN ('near', 'far', 'unlocated', 'unmapped')),
    notes       text,
    photos      text[],
    status      text NOT NULL DEFAULT 'planned' CHECK (status IN ('planned', 'visited', 'missed', 'cancelled')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE INDEX ON tour (terminal_id);
CREATE INDEX ON tour (dealer_id);
CREATE INDEX ON tour (planned_on) WHERE status = 'planned';

CREATE TABLE feedback (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no          text NOT NULL UNIQUE,
    terminal_id bigint NOT NULL REFERENCES terminal,
    dealer_id   bigint REFERENCES dealer,
    machine_id  bigint REFERENCES machine,
    topic       text NOT NULL,
    content     text NOT NULL,
    photos      text[],
    reply       text,
    follow_up   text,
    status      text NOT NULL DEFAULT 'new' CHECK (status IN ('new', 'replied', 'closed')),
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz
);
CREATE INDEX ON feedback (terminal_id);
CREATE INDEX ON feedback (dealer_id);
CREATE INDEX ON feedback (machine_id);

CREATE TABLE assessment (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no           text NOT NULL UNIQUE,
    terminal_id  bigint NOT NULL REFERENCES terminal,
    dealer_id    bigint REFERENCES dealer,
    -- 2026-03
    month        text NOT NULL,
    score        double precision NOT NULL,
    grade        text NOT NULL,
    -- The parts that counted, each with its weight.
    basis        text NOT NULL,
    patrol_score double precision,
    patrol_count integer NOT NULL,
    comment      text,
    status       text NOT NULL DEFAULT 'draft' CHECK (status IN ('draft', 'published')),
    version      bigint NOT NULL DEFAULT 1,
    create_by    text NOT NULL,
    create_time  timestamptz NOT NULL,
    update_by    text,
    update_time  timestamptz
);
CREATE UNIQUE INDEX assessment_month_key ON assessment (terminal_id, month);
CREATE INDEX ON assessment (dealer_id);
