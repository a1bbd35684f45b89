import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Alert, Input } from 'antd';
import { useDebounced } from '../../../ui/useDebounced';
import { previewQuery, SMS, type Variables, type Wording } from './api';
import styles from './Trial.module.css';

interface Props extends Wording {
  channel: string;
  value?: Variables;
  onChange?: (values: Variables) => void;
}

const NONE: Variables = {};

/** A box for each variable of a wording, and the message that they make. The server fills it in. */
export function Trial({ channel, value = NONE, onChange, ...typed }: Props) {
  const wording = {
    templateName: useDebounced(typed.templateName),
    templateContent: useDebounced(typed.templateContent),
  };
  const values = useDebounced(value);
  const { data, error } = useQuery({
    ...previewQuery(wording, values),
    placeholderData: keepPreviousData,
  });

  return (
    <div className={styles.trial}>
      {data?.names.map((name) => (
        <Input
          key={name}
          aria-label={`变量 ${name}`}
          autoComplete="off"
          prefix={<span className={styles.name}>{name}</span>}
          placeholder="填一个值"
          value={Object.hasOwn(value, name) ? value[name] : ''}
          onChange={({ target }) => onChange?.({ ...value, [name]: target.value })}
        />
      ))}
      {error && <Alert type="error" showIcon title={error.message} />}
      <section className={styles.message} aria-label="预览">
        {channel !== SMS && data?.title && <strong>{data.title}</strong>}
        {data?.content || <span className={styles.name}>写下内容后，这里显示收到的样子。</span>}
      </section>
    </div>
  );
}
