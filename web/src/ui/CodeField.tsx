import { Button, Flex, Form, Input } from 'antd';
import { useEffect, useId, useState } from 'react';

const RESEND_SECONDS = 60;

interface Props {
  name: string;
  /** The form's fields that must be valid before a code is asked for. */
  needs: string[];
  /** Says whether a code was sent. */
  onSend: () => Promise<boolean>;
  /** Shown once one has been. */
  sentHint?: string;
}

/** A form's field for a code that comes by SMS or mail, with the button that asks for it. */
export function CodeField({ name, needs, onSend, sentHint = '已发送，10 分钟内有效' }: Props) {
  const form = Form.useFormInstance();
  const id = useId();
  const [isSending, setSending] = useState(false);
  const [sentAt, setSentAt] = useState<number>();
  const [now, setNow] = useState(Date.now);
  // By the clock, since a phone stops timers while its user reads the message.
  const wait = sentAt ? RESEND_SECONDS - Math.floor((now - sentAt) / 1000) : 0;
  const isWaiting = wait > 0;

  useEffect(() => {
    if (!isWaiting) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [isWaiting]);

  async function send() {
    setSending(true);
    const isSent = await form.validateFields(needs).then(onSend, () => false);
    setSending(false);
    if (!isSent) return;
    const time = Date.now();
    setSentAt(time);
    setNow(time);
    document.getElementById(id)?.focus();
  }

  return (
    <Form.Item label="验证码" htmlFor={id} extra={sentAt && sentHint}>
      <Flex gap={8}>
        <Form.Item name={name} noStyle rules={[{ required: true, message: '请输入验证码' }]}>
          <Input id={id} inputMode="numeric" autoComplete="one-time-code" />
        </Form.Item>
        <Button
          style={{ flex: 'none', minWidth: 116 }}
          disabled={isWaiting}
          loading={isSending}
          onClick={send}
        >
          {isWaiting ? `${wait} 秒后重发` : '获取验证码'}
        </Button>
      </Flex>
    </Form.Item>
  );
}
