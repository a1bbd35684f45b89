import { ResourceList } from '../../resource/ResourceList';
import { COUNTS } from './api';
import { CountDialog } from './CountDialog';

export default function CountsPage() {
  return <ResourceList base={COUNTS} editor={(resource) => <CountDialog resource={resource} />} />;
}
