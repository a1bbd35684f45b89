import { App } from 'antd';
import { useCan } from '../../../api/auth';
import { useCommand } from '../../../api/useCommand';
import { useShow } from '../../../ui/overlays';
import { BUILDS, productionApi } from '../api';
import { LabelsDialog } from './LabelsDialog';

/** Opens machines' labels for printing. There is nothing for a user who may not print them. */
export function useLabels() {
  const show = useShow();
  const { message } = App.useApp();
  const load = useCommand(productionApi.labels, {
    onSuccess: (labels) =>
      labels.length > 0 ? show(<LabelsDialog labels={labels} />) : message.info('这些机器都已作废'),
  });
  return useCan(`${BUILDS}:print`) ? { open: load.mutate } : undefined;
}
