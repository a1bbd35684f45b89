import { SyncOutlined } from '@ant-design/icons';
import { useQueryClient } from '@tanstack/react-query';
import { App } from 'antd';
import { reloadDictionaries } from '../../api/dictionaries';

/** The user menu's item that reads the dictionaries, and all that is on screen, anew. */
export function useClearCacheItem() {
  const { message } = App.useApp();
  const queryClient = useQueryClient();
  return {
    key: 'clearCache',
    label: '清理缓存',
    icon: <SyncOutlined aria-hidden />,
    onClick: () =>
      reloadDictionaries().then(
        () => {
          void queryClient.invalidateQueries();
          message.success('刷新缓存完成！');
        },
        () => void message.warning('刷新缓存失败！'),
      ),
  };
}
