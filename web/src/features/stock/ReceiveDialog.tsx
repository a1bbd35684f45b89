import { useQuery } from '@tanstack/react-query';
import { Alert, Form, Segmented } from 'antd';
import { useState } from 'react';
import { resourceApi } from '../../api/resource';
import type { Row, Values } from '../../api/rows';
import { useCommand } from '../../api/useCommand';
import type { ControlProps } from '../../resource/extensions';
import { ScanInput } from '../../resource/fields/ScanInput';
import { asStrings, filledValues } from '../../resource/fields/values';
import { FormDialog } from '../../resource/form/FormDialog';
import { BASE, LINES, type Line, stockApi } from './api';

const WHOLE = '整单收货';
const ONE_BY_ONE = '逐台核对';
const MOST_NAMED = 20;

function named(lines: Line[]): string {
  const sns = lines.slice(0, MOST_NAMED).map(({ sn }) => sn);
  return `${sns.join('、')}${lines.length > MOST_NAMED ? ' 等' : ''}`;
}

function useAwaited(id: Row['id']): Line[] {
  const lines = useQuery(stockApi.lines(id)).data ?? [];
  return lines.filter(({ outcome }) => outcome === 'shipped' || outcome === 'short');
}

export function ReceiveDialog({ command, document }: { command: string; document: Row }) {
  const api = resourceApi(BASE);
  const [way, setWay] = useState(WHOLE);
  const described = useQuery(api.describe()).data?.commands.find(({ name }) => name === command);
  const awaited = useAwaited(document.id);
  const fields = (way === WHOLE ? [] : (described?.fields ?? [])).map((field) =>
    field.name === 'sns' ? { ...field, required: true, help: null } : field,
  );
  const receive = useCommand(
    (values: Values) => api.command(command, document.id, filledValues(fields, values)),
    { refreshes: [BASE, LINES, 'machine'], success: '已收货', inlineErrors: true },
  );

  return (
    <FormDialog
      base={BASE}
      title={`收货「${document.no}」`}
      intro={
        <>
          <Segmented block options={[WHOLE, ONE_BY_ONE]} value={way} onChange={setWay} />
          {way === WHOLE && (
            <p>
              确认 {awaited.length} 台机器都已完好收到：{named(awaited)}
            </p>
          )}
        </>
      }
      fields={fields}
      okText="确认收货"
      initialValues={{ id: document.id }}
      controls={{ sns: Scanned, damagedSns: Arrivals }}
      onSubmit={receive.mutateAsync}
    />
  );
}

const Scanned = (props: ControlProps) => <Arrivals {...props} showsRest />;

function Arrivals({
  showsRest,
  value,
  onChange = () => {},
  ...rest
}: ControlProps & { showsRest?: boolean }) {
  const awaited = useAwaited(Form.useFormInstance().getFieldValue('id'));
  const key = (sn: unknown) => String(sn).toLowerCase();
  const bySn = new Map(awaited.map((line) => [key(line.sn), line]));
  const seen = new Set([...asStrings(value), ...asStrings(Form.useWatch('damagedSns'))].map(key));
  const unseen = awaited.filter(({ sn }) => !seen.has(key(sn)));
  return (
    <>
      <ScanInput
        {...rest}
        autoFocus={showsRest}
        value={asStrings(value)}
        onChange={onChange}
        verdictOf={(sn) => {
          const line = bySn.get(key(sn));
          return { ok: line !== undefined, text: line?.model ?? '不在本单待收的机器中' };
        }}
      />
      {showsRest && unseen.length > 0 && (
        <Alert
          type="warning"
          style={{ marginTop: 8 }}
          title={`还有 ${unseen.length} 台未扫，提交后记为短少：${named(unseen)}`}
        />
      )}
    </>
  );
}
