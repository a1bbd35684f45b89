import { useQuery } from '@tanstack/react-query';
import { AutoComplete, Form, Input, Radio, Typography } from 'antd';
import { useMe } from '../../../api/auth';
import { allows } from '../../../api/buttons';
import { visiblePages } from '../../../api/menu';
import type { ControlProps } from '../../../resource/extensions';
import { Loaded } from '../../../ui/Loaded';
import { kindsQuery } from './api';

function Hint({ children }: { children?: string | null }) {
  return (
    <Typography.Paragraph type="secondary" style={{ margin: '4px 0 0', fontSize: 12 }}>
      {children}
    </Typography.Paragraph>
  );
}

export function KindSelect({ value, onChange, ...rest }: ControlProps) {
  const form = Form.useFormInstance();
  return (
    <Loaded query={useQuery(kindsQuery)}>
      {(kinds) => (
        <>
          <Radio.Group
            {...rest}
            options={kinds.map(({ name, title }) => ({ value: name, label: title }))}
            value={value}
            onChange={(event) => {
              // One kind's parameter means nothing to another.
              if (value) form.setFieldValue('parameter', '');
              onChange?.(event.target.value);
            }}
          />
          <Hint>{kinds.find(({ name }) => name === value)?.description}</Hint>
        </>
      )}
    </Loaded>
  );
}

export function ParameterInput({ value, onChange, ...rest }: ControlProps) {
  const { permissions } = useMe();
  const chosen = Form.useWatch<string | undefined>('jobClassName');
  const kind = useQuery(kindsQuery).data?.find(({ name }) => name === chosen);
  const text = String(value ?? '');
  const lists = visiblePages(permissions.menu)
    .filter(({ node }) => allows(permissions, `${node.meta.resource}:export`))
    .map(({ node }) => ({ value: node.path, label: `${node.meta.title} ${node.path}` }));

  return (
    <>
      {chosen === 'export_list' ? (
        <AutoComplete
          {...rest}
          style={{ width: '100%' }}
          placeholder="选择列表，或粘贴它的地址"
          options={lists.filter(({ label }) => label.includes(text))}
          value={text}
          onChange={(next) => onChange?.(next)}
        />
      ) : (
        <Input.TextArea
          {...rest}
          autoSize={{ minRows: 1, maxRows: 6 }}
          disabled={!kind?.parameterHelp}
          value={text}
          onChange={(event) => onChange?.(event.target.value)}
        />
      )}
      <Hint>{kind?.parameterHelp}</Hint>
    </>
  );
}
