import { useQuery } from '@tanstack/react-query';
import { resourceApi } from '../../api/resource';
import type { Row } from '../../api/rows';
import { Details } from '../detail/Details';
import { isBlank } from '../fields/values';
import { CommandDialog } from './CommandDialog';
import styles from './FormDialog.module.css';

interface Props {
  base: string;
  name: string;
  row: Row;
  shown: string[];
}

function BriefedDialog({ base, name, row, shown }: Props) {
  const { data: resource } = useQuery(resourceApi(base).describe());
  const command = resource?.commands.find((it) => it.name === name);
  if (!resource || !command) return null;
  const fields = resource.fields.filter((it) => shown.includes(it.name) && !isBlank(row[it.name]));
  const brief = (
    <div className={styles.brief}>
      <Details resource={{ ...resource, fields }} row={row} />
    </div>
  );
  return <CommandDialog resource={resource} command={command} row={row} brief={brief} />;
}

/** Dialogs that show what is being answered or decided: for each command, the fields to read first. */
export const briefed = (base: string, commands: Record<string, string[]>) =>
  Object.fromEntries(
    Object.entries(commands).map(([name, shown]) => [
      name,
      (row: Row) => <BriefedDialog base={base} name={name} row={row} shown={shown} />,
    ]),
  );
