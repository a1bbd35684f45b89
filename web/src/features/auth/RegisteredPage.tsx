import { useLocation } from 'react-router';
import { Outcome } from './Outcome';
import { LOGIN_PATH } from './safeRedirect';
import { VisitorPage } from './VisitorPage';

export default function RegisteredPage() {
  const username: unknown = useLocation().state;
  return (
    <VisitorPage title="注册结果">
      {(tenant) => (
        <Outcome
          status="success"
          title="注册申请已提交"
          next={{ text: '返回登录', to: tenant.link(LOGIN_PATH) }}
        >
          管理员审批后会用短信通知您，通过后即可
          {typeof username === 'string' && `用账号「${username}」`}登录。
        </Outcome>
      )}
    </VisitorPage>
  );
}
