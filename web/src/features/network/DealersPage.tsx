import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useCan } from '../../api/auth';
import { resourceApi } from '../../api/resource';
import type { Row } from '../../api/rows';
import { dialable } from '../../resource/fields/dialable';
import { AddDialog } from '../../resource/form/AddDialog';
import { ResourceList } from '../../resource/ResourceList';
import { useShow } from '../../ui/overlays';

const LOGIN_FIELDS = ['username', 'realname', 'password', 'selectedroles', 'phone'];

/** Adds a user who is tied to this dealer. */
function LoginDialog({ dealer }: { dealer: Row }) {
  const queryClient = useQueryClient();
  const { data: users } = useQuery(resourceApi('sys/user').describe());
  if (!users) return null;
  const fields = users.fields.filter(({ name }) => LOGIN_FIELDS.includes(name));
  return (
    <AddDialog
      resource={{
        ...users,
        addTitle: `为「${dealer.name}」开通账号`,
        fields: fields.map((it) => (it.name === 'selectedroles' ? { ...it, required: true } : it)),
      }}
      preset={{ dealerId: dealer.id, realname: dealer.contact }}
      onAdded={() => queryClient.invalidateQueries({ queryKey: ['dealer'] })}
    />
  );
}

export default function DealersPage() {
  const show = useShow();
  const addsUsers = useCan('sys/user:add');
  return (
    <ResourceList
      base="dealer"
      renderers={{ phone: dialable }}
      rowActions={(dealer) =>
        addsUsers && dealer.status !== 'ended'
          ? [{ title: '开通账号', onClick: () => show(<LoginDialog dealer={dealer} />) }]
          : []
      }
    />
  );
}
