import { useQueryClient } from '@tanstack/react-query';
import { useRef } from 'react';
import { ApiError } from '../../api/errors';
import { resourceApi } from '../../api/resource';
import type { Row, Values } from '../../api/rows';
import type { ResourceDescription } from '../../api/types';
import { changedValues, filledValues } from '../../resource/fields/values';

/** Gives a function that adds a row the first time, if there is none, and edits it from then on. */
export function useSaveRow({ base, fields, noun }: ResourceDescription, row: Row | undefined) {
  const api = resourceApi(base);
  const queryClient = useQueryClient();
  const saved = useRef(row);

  async function edit(seen: Row, values: Values): Promise<Row> {
    const editable = fields.filter(({ name, onEdit }) => onEdit && name in values);
    const changes = changedValues(editable, seen, values);
    if (Object.keys(changes).length === 0) return seen;
    try {
      return await api.edit(seen, changes);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 409)) throw error;
      const latest = await queryClient.fetchQuery(api.row(seen.id));
      if (latest.version === seen.version || !latest.actions.includes('edit')) throw error;
      // Two versions of a text cannot be merged, so the user decides which stays.
      saved.current = latest;
      const message = `这条${noun}刚被 ${latest.updateBy ?? '他人'} 修改。再次保存会用您的内容覆盖对方的。`;
      throw new ApiError(message, error.status, error.code);
    }
  }

  return async (values: Values): Promise<Row> => {
    saved.current = await (saved.current
      ? edit(saved.current, values)
      : api.add(filledValues(fields, values)));
    return saved.current;
  };
}
