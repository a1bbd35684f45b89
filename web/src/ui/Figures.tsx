import styles from './Figures.module.css';
import { formatCount } from './format';

export interface Figure {
  label: string;
  count: number;
  /** Colours the count, unless it is zero. */
  tone?: 'good' | 'bad';
}

export function Figures({ label, figures }: { label: string; figures: Figure[] }) {
  return (
    <ul className={styles.figures} aria-label={label}>
      {figures.map((figure) => (
        <li key={figure.label}>
          {figure.label}{' '}
          <strong data-tone={figure.count > 0 ? figure.tone : undefined}>
            {formatCount(figure.count)}
          </strong>
        </li>
      ))}
    </ul>
  );
}
