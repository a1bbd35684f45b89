import { Alert } from 'antd';

/** What the server assumed or skipped while reading the file. */
export function Notes({ notes }: { notes: string[] }) {
  if (notes.length === 0) return null;
  return <Alert type="info" showIcon title={notes.map((note) => <div key={note}>{note}</div>)} />;
}
