import { Segmented } from 'antd';
import { useSearchParams } from 'react-router';
import { ResourceList } from '../../../resource/ResourceList';
import { Visits } from './Visits';

const LOGIN = '1';
const OPERATION = '2';

export default function LogsPage() {
  const [search, setSearch] = useSearchParams();
  const logType = search.get('logType') === LOGIN ? LOGIN : OPERATION;
  return (
    <ResourceList
      base="sys/log"
      pinned={{ logType }}
      intro={logType === LOGIN && <Visits />}
      aside={
        <Segmented
          aria-label="日志类型"
          options={[
            { value: OPERATION, label: '操作日志' },
            { value: LOGIN, label: '登录日志' },
          ]}
          value={logType}
          onChange={(next) => setSearch({ logType: next }, { replace: true })}
        />
      }
    />
  );
}
