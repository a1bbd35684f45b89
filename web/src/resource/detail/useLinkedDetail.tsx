import { useQueryClient } from '@tanstack/react-query';
import { App } from 'antd';
import { useEffect, useEffectEvent } from 'react';
import { useSearchParams } from 'react-router';
import { messageOf } from '../../api/errors';
import { resourceApi } from '../../api/resource';
import type { ResourceDescription } from '../../api/types';
import { useShow } from '../../ui/overlays';
import type { Extensions } from '../extensions';
import { DetailPanel } from './DetailPanel';

/** Opens the row that the address names in `open`, as links and notices do. */
export function useLinkedDetail(resource: ResourceDescription, extensions: Extensions) {
  const [search, setSearch] = useSearchParams();
  const queryClient = useQueryClient();
  const { message } = App.useApp();
  const show = useShow();
  const linked = search.get('open');

  const open = useEffectEvent((id: string, isWanted: () => boolean) =>
    queryClient
      .fetchQuery(resourceApi(resource.base).row(id))
      .then(
        (row) => () => show(<DetailPanel resource={resource} row={row} extensions={extensions} />),
        (error: unknown) => () => message.error(messageOf(error)),
      )
      .then((answer) => {
        if (!isWanted()) return;
        answer();
        const rest = [...search].filter(([name]) => name !== 'open');
        setSearch(rest, { replace: true });
      }),
  );
  useEffect(() => {
    let wanted = true;
    if (linked) void open(linked, () => wanted);
    return () => {
      wanted = false;
    };
  }, [linked]);
}
