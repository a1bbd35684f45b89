import { Button, Flex } from 'antd';
import { type ComponentProps, useState } from 'react';
import { useCommand } from '../../api/useCommand';
import { UserPicker } from '../../resource/pickers/UserPicker';

interface Props extends Pick<ComponentProps<typeof UserPicker>, 'source' | 'isTaken'> {
  add: (userIds: string[]) => Promise<unknown>;
  refreshes: string[];
}

/** Finds users, and adds them to a role or a department. */
export function MemberAdder({ add, refreshes, ...picking }: Props) {
  const [chosen, setChosen] = useState<string[]>([]);
  const command = useCommand(() => add(chosen), {
    refreshes,
    success: '已添加',
    onSuccess: () => setChosen([]),
  });
  return (
    <Flex gap={8} style={{ flexGrow: 1, minWidth: 240 }}>
      <UserPicker<string[]>
        aria-label="要添加的用户"
        mode="multiple"
        placeholder="添加成员：搜索账号或姓名"
        style={{ flex: 1, minWidth: 0 }}
        value={chosen}
        onChange={setChosen}
        {...picking}
      />
      <Button
        type="primary"
        disabled={chosen.length === 0}
        loading={command.isPending}
        onClick={() => command.mutate()}
      >
        添加
      </Button>
    </Flex>
  );
}
