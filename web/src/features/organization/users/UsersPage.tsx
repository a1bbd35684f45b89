import { DeleteOutlined } from '@ant-design/icons';
import { Avatar, Button } from 'antd';
import { useNavigate } from 'react-router';
import { useCan } from '../../../api/auth';
import { apiUrl } from '../../../api/http';
import type { Row } from '../../../api/rows';
import { ResourceList } from '../../../resource/ResourceList';
import { useShow } from '../../../ui/overlays';
import { type Schemas, USERS } from '../api';
import { RecycleBin } from './RecycleBin';

function Name({ user }: { user: Row }) {
  const [picture] = (user.avatar_files ?? []) as Schemas['Attachment'][];
  const name = String(user.realname);
  return (
    <>
      <span aria-hidden>
        <Avatar size={24} src={picture && apiUrl(picture.url)} style={{ marginRight: 8 }}>
          {[...name][0]}
        </Avatar>
      </span>
      {name}
    </>
  );
}

export default function UsersPage() {
  const show = useShow();
  const navigate = useNavigate();
  const canExplain = useCan('sys/access:view');
  const hasBin = [useCan('sys/user:restore'), useCan('sys/user:purge')].includes(true);
  return (
    <ResourceList
      base={USERS}
      renderers={{ realname: (user) => <Name user={user} /> }}
      rowActions={({ id }) =>
        canExplain
          ? [{ title: '查看权限', onClick: () => navigate(`/system/access?userId=${id}`) }]
          : []
      }
      actions={
        hasBin && (
          <Button icon={<DeleteOutlined aria-hidden />} onClick={() => show(<RecycleBin />)}>
            回收站
          </Button>
        )
      }
    />
  );
}
