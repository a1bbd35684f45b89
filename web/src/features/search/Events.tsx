import { Segmented, Tag } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import type { MachineLife } from '../../api/machineSearch';
import styles from './Search.module.css';

const ALL = '全部';

export function Events({ events }: Pick<MachineLife, 'events'>) {
  const [category, setCategory] = useState(ALL);
  const categories = [...new Set(events.map((event) => event.category))];
  const shown = events.filter((event) => category === ALL || event.category === category);
  return (
    <section aria-label="机器履历">
      {categories.length > 1 && (
        <Segmented options={[ALL, ...categories]} value={category} onChange={setCategory} />
      )}
      <ol className={styles.events}>
        {shown.map(({ on, at, title, state, by, facts, document }, place) => (
          <li key={place}>
            <time dateTime={on}>
              {on}
              <small>{at.startsWith(on) ? at.slice(11, 16) : `${at.slice(5, 10)} 补录`}</small>
            </time>
            <div>
              <h3>
                {title}
                {state && <Tag color={state.color ?? undefined}>{state.text}</Tag>}
                {document && <Link to={document.href}>{document.name}</Link>}
                {by && <small>{by}</small>}
              </h3>
              <dl>
                {facts.map(({ label, text }) => (
                  <div key={label} className={styles.fact}>
                    <dt>{label}</dt>
                    <dd>{text}</dd>
                  </div>
                ))}
              </dl>
            </div>
          </li>
        ))}
      </ol>
    </section>
  );
}
