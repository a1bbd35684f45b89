-- Quotas are kept by triggers, so that they bind whatever adds a row. The limits are in tenant_state.
CREATE FUNCTION quota_used(kind text) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT CASE kind
        WHEN 'users' THEN (SELECT count(*) FROM sys_user WHERE status IN (1, 2) AND del_flag = 0)
        WHEN 'machines' THEN (SELECT count(*) FROM machine WHERE status NOT IN ('cancelled', 'voided'))
        WHEN 'storage' THEN (SELECT coalesce(sum(size), 0)::bigint FROM stored_file WHERE coalesce(expires_at > now(), true))
    END
$$;

CREATE FUNCTION check_quota(kind text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    most bigint := (SELECT CASE kind WHEN 'users' THEN max_users WHEN 'machines' THEN max_machines
                                     ELSE max_storage_bytes END FROM tenant_state);
BEGIN
    IF most IS NULL OR current_setting('doulian.beyond_quota', true) = 'on' THEN
        RETURN;
    END IF;
    -- Held until the commit, so the next writer's count includes this one's rows.
    PERFORM pg_advisory_xact_lock(hashtext('quota ' || kind));
    IF quota_used(kind) > most THEN
        RAISE USING ERRCODE = 'DQ001', MESSAGE = CASE kind
            WHEN 'users' THEN format('用户数将超过套餐的上限（%s 个）。请删除不再使用的用户', most)
            WHEN 'machines' THEN format('机器数将超过套餐的上限（%s 台）。请清理不再使用的机器', most)
            ELSE format('文件总量将超过套餐的存储上限（%s MB）。请删除不再需要的文件', most >> 20)
        END || '，或联系平台管理员升级套餐';
    END IF;
END $$;

CREATE FUNCTION keep_quota() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM check_quota(TG_ARGV[0]);
    RETURN NULL;
END $$;

-- Machines come by the thousand, so they are counted once a statement.
CREATE FUNCTION keep_machine_quota() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM added WHERE status NOT IN ('cancelled', 'voided')) THEN
        PERFORM check_quota('machines');
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER quota_on_add AFTER INSERT ON machine REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION keep_machine_quota();
CREATE TRIGGER quota_on_return AFTER UPDATE OF status ON machine FOR EACH ROW
    WHEN (OLD.status IN ('cancelled', 'voided') AND NEW.status NOT IN ('cancelled', 'voided'))
    EXECUTE FUNCTION keep_quota('machines');

CREATE TRIGGER quota_on_add AFTER INSERT ON sys_user FOR EACH ROW
    WHEN (NEW.status IN (1, 2)) EXECUTE FUNCTION keep_quota('users');
CREATE TRIGGER quota_on_return AFTER UPDATE OF del_flag ON sys_user FOR EACH ROW
    WHEN (OLD.del_flag = 1 AND NEW.del_flag = 0) EXECUTE FUNCTION keep_quota('users');

CREATE TRIGGER quota_on_add AFTER INSERT ON stored_file FOR EACH ROW
    WHEN (NEW.size > 0) EXECUTE FUNCTION keep_quota('storage');
