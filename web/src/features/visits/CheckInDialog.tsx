import { useQuery } from '@tanstack/react-query';
import { Alert, Button } from 'antd';
import type { Row } from '../../api/rows';
import { currentPosition } from '../../ui/position';
import { VisitDialog } from './VisitDialog';
import styles from './Visits.module.css';

export const TOURS = 'terminal/tour';

/** Finds the phone's position while the visitor writes. */
export function CheckInDialog({ tour }: { tour: Row }) {
  const position = useQuery({
    queryKey: ['position', tour.id],
    queryFn: currentPosition,
    gcTime: 0,
    retry: false,
    networkMode: 'always',
  });
  async function whereabouts() {
    const { data } = position.isFetching
      ? await position.refetch({ cancelRefetch: false })
      : position;
    return data ? { ...data, accuracy: Math.round(data.accuracy) } : {};
  }
  const { data, error, isFetching } = position;
  const failure = error && `${error.message}。仍可签到，但会标为「未提供位置」`;
  const outcome = data ? `已定位，误差约 ${Math.round(data.accuracy)} 米` : failure;
  return (
    <VisitDialog base={TOURS} command="visit" action="签到" visit={tour} inputOf={whereabouts}>
      <Alert
        showIcon
        className={styles.position}
        type={isFetching ? 'info' : data ? 'success' : 'warning'}
        title={isFetching ? '正在定位…' : outcome}
        action={
          <Button size="small" disabled={isFetching} onClick={() => position.refetch()}>
            重新定位
          </Button>
        }
      />
    </VisitDialog>
  );
}
