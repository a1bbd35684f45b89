import type { FieldChange } from '../../api/types';
import styles from './ChangeList.module.css';

export function ChangeList({ changes }: { changes: FieldChange[] }) {
  return (
    <ul className={styles.changes}>
      {changes.map(({ field, label, from, to }) => (
        <li key={field}>
          <span className={styles.label}>{label}：</span>
          {from && (
            <>
              <del>{from}</del> →{' '}
            </>
          )}
          <ins>{to || '（空）'}</ins>
        </li>
      ))}
    </ul>
  );
}
