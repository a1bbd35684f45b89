import { useQuery } from '@tanstack/react-query';
import { Alert, Button, Flex, Radio } from 'antd';
import { useState } from 'react';
import { client } from '../../../api/client';
import type { Row } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import { Loaded } from '../../../ui/Loaded';
import { useOverlay } from '../../../ui/overlays';
import { Panel } from '../../../ui/Panel';
import type { PackageFeatures } from '../types';
import { codesOf, FeaturePicker } from './FeaturePicker';

export const PACKAGES = 'sys/tenantPackage';

type Choice = Pick<PackageFeatures, 'permissions' | 'version'>;

export function FeaturesPanel({ row }: { row: Row }) {
  const { close } = useOverlay();
  const stored = useQuery({
    queryKey: [PACKAGES, 'features', row.id],
    queryFn: () => client.get<PackageFeatures>(`${PACKAGES}/features`, { id: row.id }),
    gcTime: 0,
  });
  const [edited, setEdited] = useState<Choice>();
  const save = useCommand(
    () => client.post(`${PACKAGES}/saveFeatures`, { id: row.id, ...edited }),
    { refreshes: [PACKAGES], success: '功能已保存，立即生效', onSuccess: close },
  );
  const holders = Number(row.tenantCount);

  return (
    <Panel
      title={`设置「${row.name}」的功能`}
      size={820}
      keyboard={!edited}
      mask={{ closable: !edited }}
      footer={
        <Flex justify="end" gap={8}>
          <Button onClick={close}>取消</Button>
          <Button
            type="primary"
            disabled={!edited}
            loading={save.isPending}
            onClick={() => save.mutate()}
          >
            保存
          </Button>
        </Flex>
      }
    >
      <Loaded query={stored}>
        {({ pages, ...current }) => {
          const { permissions, version } = edited ?? current;
          const choose = (chosen: string[] | null) => setEdited({ permissions: chosen, version });
          return (
            <Flex vertical gap={16}>
              {holders > 0 && (
                <Alert
                  type="warning"
                  showIcon
                  title={`有 ${holders} 个租户在用这个套餐，保存后立即生效。去掉的功能只是不再开放，数据和授权都保留。`}
                />
              )}
              <Radio.Group
                aria-label="功能范围"
                value={permissions === null}
                options={[
                  { value: true, label: '全部功能（含以后新增的）' },
                  { value: false, label: '自选功能' },
                ]}
                onChange={({ target }) =>
                  choose(target.value ? null : (current.permissions ?? pages.flatMap(codesOf)))
                }
              />
              <FeaturePicker pages={pages} chosen={permissions} onChange={choose} />
            </Flex>
          );
        }}
      </Loaded>
    </Panel>
  );
}
