import { EnvironmentOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Button } from 'antd';
import { useCan } from '../../api/auth';
import { resourceApi } from '../../api/resource';
import { dialable } from '../../resource/fields/dialable';
import { AddDialog } from '../../resource/form/AddDialog';
import { ResourceList } from '../../resource/ResourceList';
import { useShow } from '../../ui/overlays';
import { CheckInDialog, TOURS } from './CheckInDialog';

/** For a call that was not planned: asks only for the shop, and goes on to the check-in. */
function DropInButton() {
  const show = useShow();
  const { data: resource } = useQuery(resourceApi(TOURS).describe());
  const checksIn = useCan(`${TOURS}:visit`);
  if (!checksIn || !resource?.verbs.includes('add')) return null;
  const fields = resource.fields.filter(({ name }) => name === 'terminalId');
  const dialog = (
    <AddDialog
      resource={{ ...resource, fields, addTitle: '选择门店' }}
      onAdded={(tour) => show(<CheckInDialog tour={tour} />)}
    />
  );
  return (
    <Button icon={<EnvironmentOutlined aria-hidden />} onClick={() => show(dialog)}>
      直接签到
    </Button>
  );
}

export default function ToursPage() {
  return (
    <ResourceList
      base={TOURS}
      actions={<DropInButton />}
      renderers={{ phone: dialable }}
      commandDialogs={{ visit: (tour) => <CheckInDialog tour={tour} /> }}
    />
  );
}
