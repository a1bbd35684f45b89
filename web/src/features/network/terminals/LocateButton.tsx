import { AimOutlined } from '@ant-design/icons';
import { useMutation } from '@tanstack/react-query';
import { Button, Flex, Form, Typography } from 'antd';
import { currentPosition } from '../../../ui/position';

/** Fills the form's coordinates from the device. */
export function LocateButton() {
  const form = Form.useFormInstance();
  const locate = useMutation({
    mutationFn: currentPosition,
    onSuccess: ({ latitude, longitude }) => form.setFieldsValue({ latitude, longitude }),
  });
  const note = locate.data
    ? `已定位，误差约 ${Math.round(locate.data.accuracy)} 米`
    : '请在店里定位，巡店签到以此为准';
  return (
    <Flex wrap align="center" gap={8} style={{ marginBottom: 16 }}>
      <Button
        icon={<AimOutlined aria-hidden />}
        loading={locate.isPending}
        onClick={() => locate.mutate()}
      >
        使用当前位置
      </Button>
      <Typography.Text role="status" type={locate.error ? 'danger' : 'secondary'}>
        {locate.error?.message ?? note}
      </Typography.Text>
    </Flex>
  );
}
