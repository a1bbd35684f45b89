-- The days that depart from Monday to Friday: holidays, and the weekend days worked to make up for them.
CREATE TABLE work_calendar (
    day        date PRIMARY KEY,
    is_workday boolean NOT NULL
);
