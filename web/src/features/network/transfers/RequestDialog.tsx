import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { AutoComplete, Flex, Radio, Segmented } from 'antd';
import { useState } from 'react';
import { useMe } from '../../../api/auth';
import { resourceApi } from '../../../api/resource';
import type { Row } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import type { ControlProps } from '../../../resource/extensions';
import { filledValues } from '../../../resource/fields/values';
import { FormDialog } from '../../../resource/form/FormDialog';
import { useDebounced } from '../../../ui/useDebounced';

export const TRANSFERS = 'terminal/transfer';

const RECEIVERS = [
  { value: 'toTerminalId', label: '转到指定终端' },
  { value: 'toDealerCode', label: '转给其他经销商' },
  { value: 'toHeadquarters', label: '转给总部' },
];

/** Takes any code, and suggests to staff the dealers of their own areas. */
function DealerCode({ value, onChange, ...rest }: ControlProps) {
  const isStaff = !useMe().user.dealerId;
  const code = typeof value === 'string' ? value : '';
  const found = useQuery({
    ...resourceApi(TRANSFERS).options('toDealer', { keyword: useDebounced(code) }),
    enabled: isStaff,
    placeholderData: keepPreviousData,
  });
  return (
    <AutoComplete
      {...rest}
      placeholder={isStaff ? '输入编码，或按名称查找' : '请向对方或总部索取'}
      value={code}
      onChange={onChange}
      options={found.data?.map(({ value, text, disabled }) => ({ value, label: text, disabled }))}
    />
  );
}

/** Asks what moves and to whom, and then only for the fields that this needs. */
export function RequestDialog({ terminalId }: { terminalId?: Row['id'] }) {
  const api = resourceApi(TRANSFERS);
  const { data: resource } = useQuery(api.describe());
  const [kind, setKind] = useState('shop');
  const [receiver, setReceiver] = useState('toDealerCode');
  const add = useCommand(api.add, {
    refreshes: [TRANSFERS],
    success: '已提交转移申请',
    inlineErrors: true,
  });
  if (!resource) return null;

  const isShop = kind === 'shop';
  const toHeadquarters = receiver === 'toHeadquarters';
  const fieldNamed = (wanted: string) => resource.fields.filter(({ name }) => name === wanted);
  const needed = [isShop ? 'terminalId' : 'sn', ...(toHeadquarters ? [] : [receiver])];
  const fields = [
    ...needed.flatMap(fieldNamed).map((field) => ({ ...field, required: true })),
    ...fieldNamed('reason'),
  ];
  const kinds = fieldNamed('kind').flatMap(({ options }) => options);

  return (
    <FormDialog
      base={TRANSFERS}
      title={resource.addTitle}
      okText="提交申请"
      fields={fields}
      initialValues={{ terminalId }}
      controls={{ toDealerCode: DealerCode }}
      intro={
        <Flex vertical gap={16}>
          <Segmented
            block
            aria-label="类型"
            options={kinds.map(({ value, text }) => ({ value, label: text }))}
            value={kind}
            onChange={(chosen) => {
              setKind(chosen);
              setReceiver(chosen === 'shop' ? 'toDealerCode' : 'toTerminalId');
            }}
          />
          <Radio.Group
            aria-label="转给"
            options={RECEIVERS.slice(isShop ? 1 : 0)}
            value={receiver}
            onChange={({ target }) => setReceiver(target.value)}
          />
        </Flex>
      }
      onSubmit={(values) =>
        add.mutateAsync({ ...filledValues(fields, values), kind, toHeadquarters })
      }
    />
  );
}
