import { useMe } from '../../api/auth';
import { visiblePages } from '../../api/menu';
import { Visits } from '../../features/system/logs/Visits';
import { DictText } from '../../resource/dictionary/DictText';
import { DetailList } from '../../ui/DetailList';
import { Ellipsis } from '../../ui/Ellipsis';
import { Exhibit } from './Exhibit';

export function Display() {
  const { user, branding, permissions } = useMe();
  const pages = visiblePages(permissions.menu).map(({ node }) => node.meta.title);
  return (
    <>
      <Exhibit title="我的账号" names="DetailList · Ellipsis">
        <DetailList
          items={[
            { label: '账号', value: user.username },
            { label: '姓名', value: user.realname },
            { label: '状态', value: <DictText code="user_status" value={user.status} /> },
            { label: '企业', value: branding.name },
            { label: '角色', value: user.roleNames.join('、') || null },
            { label: '可用页面', value: <Ellipsis text={pages.join('、')} /> },
          ]}
        />
      </Exhibit>
      <Exhibit title="登录情况" names="Figures · Chart">
        <Visits />
      </Exhibit>
    </>
  );
}
