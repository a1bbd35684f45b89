-- Raised whenever a tenant's notices or read-marks change, so that the notice poll can be
-- answered from cache without a connection to the tenant's database.
CREATE TABLE registry.notice_counter (
    tenant_id bigint PRIMARY KEY REFERENCES registry.tenant ON DELETE CASCADE,
    counter   bigint NOT NULL DEFAULT 1
);
