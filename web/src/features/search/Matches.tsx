import { SearchOutlined } from '@ant-design/icons';
import { Tag } from 'antd';
import { Link } from 'react-router';
import { type MachineMatches, machineSearch } from '../../api/machineSearch';
import { Placeholder } from '../../ui/Placeholder';
import styles from './Search.module.css';

export function Matches({ q, matches, more }: MachineMatches & { q: string }) {
  if (matches.length === 0) {
    return (
      <Placeholder
        icon={<SearchOutlined />}
        title={`没有找到「${q}」`}
        hint="请核对号码，或少输几位再试。不在您数据范围内的机器也查不到。"
      />
    );
  }
  return (
    <>
      <p className={styles.note}>
        {more ? `只列出 ${matches.length} 台，多输几位可缩小范围` : `找到 ${matches.length} 台`}
      </p>
      <ul className={styles.matches} aria-label="找到的机器">
        {matches.map(({ sn, model, status, holder, label, number }) => (
          <li key={sn}>
            <Link to={machineSearch.addressOf(sn)}>
              <strong>
                <Marked text={sn} part={number === sn ? q : ''} />
              </strong>
              <Tag>{status}</Tag>
              <span>{[model, holder].filter(Boolean).join(' · ')}</span>
              {number !== sn && (
                <span>
                  {label} <Marked text={number} part={q} />
                </span>
              )}
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}

function Marked({ text, part }: { text: string; part: string }) {
  const at = part ? text.toLowerCase().indexOf(part.toLowerCase()) : -1;
  if (at < 0) return text;
  return (
    <>
      {text.slice(0, at)}
      <mark>{text.slice(at, at + part.length)}</mark>
      {text.slice(at + part.length)}
    </>
  );
}
