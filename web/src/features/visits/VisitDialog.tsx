import { useQuery } from '@tanstack/react-query';
import { Typography } from 'antd';
import type { ReactNode } from 'react';
import { resourceApi } from '../../api/resource';
import type { Row, Values } from '../../api/rows';
import { useCommand } from '../../api/useCommand';
import { dialable } from '../../resource/fields/dialable';
import { asStrings } from '../../resource/fields/values';
import { FieldItem } from '../../resource/form/FieldItem';
import { FormDialog } from '../../resource/form/FormDialog';
import styles from './Visits.module.css';

interface Props {
  base: string;
  command: string;
  /** What sending it is called. */
  action: string;
  visit: Row;
  /** What to send beside the form's values, or in place of some. */
  inputOf: (values: Values) => Values | Promise<Values>;
  /** Form items, above the notes and photos. */
  children: ReactNode;
}

/** The report of a patrol or a tour, written at the shop. */
export function VisitDialog({ base, command, action, visit, inputOf, children }: Props) {
  const api = resourceApi(base);
  const { data: resource } = useQuery(api.describe());
  const fields = resource?.commands.find(({ name }) => name === command)?.fields ?? [];
  const send = useCommand((values: Values) => api.command(command, visit.id, values), {
    refreshes: [base],
    success: `${action}成功`,
    inlineErrors: true,
  });
  const sns = asStrings(visit.sns);
  const brief = visit.purpose ?? visit.reason;
  return (
    <FormDialog
      base={base}
      title={String(visit.terminalId_dictText)}
      width={560}
      focus={false}
      okText={action}
      intro={
        <Typography.Text type="secondary" className={styles.facts}>
          <span>
            {String(visit.address ?? '')} {dialable(visit)}
          </span>
          {sns.length > 0 && <span>机器：{sns.join('、')}</span>}
          {typeof brief === 'string' && <span>{brief}</span>}
        </Typography.Text>
      }
      extra={
        <>
          {children}
          {['photos', 'notes']
            .flatMap((name) => fields.filter((field) => field.name === name))
            .map((field) => (
              <FieldItem key={field.name} base={base} field={field} />
            ))}
        </>
      }
      onSubmit={async (values) => send.mutateAsync({ ...values, ...(await inputOf(values)) })}
    />
  );
}
