import { useQuery } from '@tanstack/react-query';
import { Segmented } from 'antd';
import { useState } from 'react';
import { resourceApi } from '../../api/resource';
import { Batches } from '../../resource/import/Batches';
import { ResourceList } from '../../resource/ResourceList';
import { Loaded } from '../../ui/Loaded';
import { Page } from '../../ui/Page';
import { Guide } from './Guide';

const BASE = 'machine/opening';
const UNDOING =
  '删除它新建的经销商、终端、机器和销售记录（包括之后补充的资料），并把从库存转入的机器放回原处';
const VIEWS = ['导入向导', '导入记录', '已导入的行'] as const;

export default function OpeningPage() {
  const description = useQuery(resourceApi(BASE).describe());
  const [view, setView] = useState<(typeof VIEWS)[number]>('导入向导');
  const views = <Segmented options={[...VIEWS]} value={view} onChange={setView} />;

  return (
    <Loaded query={description}>
      {(resource) => {
        if (!resource.verbs.includes('import')) return <ResourceList base={BASE} />;
        // The guide stays mounted, so that a look at the records does not lose its file.
        return (
          <>
            <div hidden={view === '已导入的行'}>
              <Page title={resource.title} aside={view !== '已导入的行' && views}>
                <div hidden={view !== '导入向导'}>
                  <Guide resource={resource} />
                </div>
                {view === '导入记录' && <Batches base={BASE} undoing={UNDOING} />}
              </Page>
            </div>
            {view === '已导入的行' && <ResourceList base={BASE} aside={views} />}
          </>
        );
      }}
    </Loaded>
  );
}
