import { ClockCircleOutlined, PauseCircleOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import type { ReactNode } from 'react';
import type { Branding } from '../../api/types';
import { Placeholder } from '../../ui/Placeholder';
import { LOGIN_PATH } from './safeRedirect';

function explain(closure: NonNullable<Branding['closure']>) {
  switch (closure.reason) {
    case 'suspended':
      return {
        icon: <PauseCircleOutlined />,
        title: '该企业已停用',
        hint: '暂时不能登录和使用，数据全部保留。如需恢复，请联系平台管理员。',
      };
    case 'expired':
      return {
        icon: <ClockCircleOutlined />,
        title: '服务已到期',
        hint: `服务已于 ${closure.at} 到期，数据全部保留。请联系平台管理员续期，续期后即可继续使用。`,
      };
    case 'notStarted':
      return {
        icon: <ClockCircleOutlined />,
        title: '服务尚未开始',
        hint: `服务从 ${closure.at} 开始。如需提前使用，请联系平台管理员。`,
      };
  }
}

/** Says why a tenant's users are shut out. By default the way on is another tenant's login. */
export function ClosedNotice({ branding, wayOn }: { branding: Branding; wayOn?: ReactNode }) {
  const hostDecides = branding.host?.toLowerCase() === location.hostname;
  const elsewhere = !hostDecides && <Button href={`${LOGIN_PATH}?tenant=`}>登录其他企业</Button>;
  return (
    branding.closure && (
      <div role="alert">
        <Placeholder {...explain(branding.closure)}>{wayOn ?? elsewhere}</Placeholder>
      </div>
    )
  );
}
