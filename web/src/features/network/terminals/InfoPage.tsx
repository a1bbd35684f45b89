import { useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'react-router';
import { resourceApi } from '../../../api/resource';
import { Loaded } from '../../../ui/Loaded';
import { Shop } from './Shop';
import { ShopFinder } from './ShopFinder';
import { TERMINALS } from './useTerminalExtensions';

export default function InfoPage() {
  const id = useSearchParams()[0].get('id');
  const description = useQuery(resourceApi(TERMINALS).describe());
  return (
    <Loaded query={description}>
      {(resource) =>
        id ? <Shop key={id} resource={resource} id={id} /> : <ShopFinder resource={resource} />
      }
    </Loaded>
  );
}
