import { dialable } from '../../resource/fields/dialable';
import { ResourceList } from '../../resource/ResourceList';
import { PATROLS, PatrolDialog } from './PatrolDialog';

export default function PatrolsPage() {
  return (
    <ResourceList
      base={PATROLS}
      renderers={{ phone: dialable }}
      commandDialogs={{ complete: (patrol) => <PatrolDialog patrol={patrol} /> }}
    />
  );
}
