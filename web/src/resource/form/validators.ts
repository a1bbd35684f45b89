import type { FormRule } from 'antd';
import { client } from '../../api/client';
import { ApiError } from '../../api/errors';
import type { Query } from '../../api/http';
import type { Row } from '../../api/rows';
import { isBlank } from '../fields/values';

/** A rule that the server decides, and words. An empty value is left to `required`. */
function askServer(path: string, queryOf: (value: string) => Query, mustAnswer: boolean) {
  return {
    validator: async (_: unknown, value: unknown) => {
      if (isBlank(value)) return;
      await client.get(path, queryOf(String(value))).catch((error: unknown) => {
        if (mustAnswer || (error instanceof ApiError && error.status === 200)) throw error;
      });
    },
  } satisfies FormRule;
}

/** Fails if another row has the value. If the server cannot say now, saving will. */
export function duplicateCheck(tableName: string, fieldName: string, dataId?: Row['id']) {
  const queryOf = (fieldVal: string) => ({ tableName, fieldName, fieldVal, dataId });
  return askServer('sys/duplicate/check', queryOf, false);
}

/** Fails if the tenant's check rule refuses the value. Without a code it checks nothing. */
export function ruleCheck(ruleCode: string | undefined) {
  if (!ruleCode) return { validator: async () => {} };
  const queryOf = (value: string) => ({ ruleCode, value: encodeURIComponent(value) });
  return askServer('sys/checkRule/checkByCode', queryOf, true);
}
