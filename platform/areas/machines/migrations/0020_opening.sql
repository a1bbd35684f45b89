-- A row of an opening sheet that added something. It goes when what it names is deleted.
CREATE TABLE opening_row (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    no          text NOT NULL UNIQUE,
    dealer_id   bigint REFERENCES dealer ON DELETE CASCADE,
    terminal_id bigint REFERENCES terminal ON DELETE CASCADE,
    machine_id  bigint REFERENCES machine ON DELETE CASCADE,
    sale_id     bigint REFERENCES sale,
    effects     text[] NOT NULL CHECK (effects <> '{}' AND effects <@ '{dealer,terminal,machine,adopted}'),
    -- For undoing an adoption: the machine's move, and its blank fields that the sheet filled.
    move_id     bigint,
    filled      text[],
    remark      text,
    version     bigint NOT NULL DEFAULT 1,
    create_by   text NOT NULL,
    create_time timestamptz NOT NULL,
    update_by   text,
    update_time timestamptz,
    CHECK ((move_id IS NOT NULL) = ('adopted' = ANY (effects))),
    CHECK ((sale_id IS NOT NULL) = (machine_id IS NOT NULL AND terminal_id IS NOT NULL))
);
CREATE INDEX ON opening_row (dealer_id);
CREATE INDEX ON opening_row (terminal_id);
CREATE INDEX ON opening_row (machine_id);
CREATE INDEX ON opening_row (sale_id);
CREATE INDEX ON opening_row (create_time, id);
