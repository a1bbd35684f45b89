import { useCan } from '../../../api/auth';
import { ResourceList } from '../../../resource/ResourceList';
import { useShow } from '../../../ui/overlays';
import { ROLES } from '../api';
import { roleHolder } from '../grants/api';
import { GrantsPanel } from '../grants/GrantsPanel';
import { MembersPanel } from './MembersPanel';

export default function RolesPage() {
  const show = useShow();
  const canGrant = useCan('sys/role:grant');
  const canSeeUsers = useCan('sys/user:view');
  return (
    <ResourceList
      base={ROLES}
      rowActions={(role) => [
        ...(canGrant
          ? [{ title: '授权', onClick: () => show(<GrantsPanel holder={roleHolder(role)} />) }]
          : []),
        ...(canSeeUsers
          ? [{ title: '成员', onClick: () => show(<MembersPanel role={role} />) }]
          : []),
      ]}
      // A new role can do nothing yet, so granting is always the next step.
      onAdded={(role) => canGrant && show(<GrantsPanel holder={roleHolder(role)} />)}
    />
  );
}
