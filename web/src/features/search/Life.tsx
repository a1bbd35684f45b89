import { useQuery } from '@tanstack/react-query';
import { machineSearch } from '../../api/machineSearch';
import { Loaded } from '../../ui/Loaded';
import { Events } from './Events';
import styles from './Search.module.css';
import { Summary } from './Summary';

export function Life({ sn }: { sn: string }) {
  const life = useQuery(machineSearch.life(sn));
  return (
    <Loaded query={life}>
      {(data) => (
        <div className={styles.life}>
          <Summary {...data} />
          <Events events={data.events} />
        </div>
      )}
    </Loaded>
  );
}
