import { Checkbox, Flex, Typography } from 'antd';
import { byFolder } from '../byFolder';
import { Card } from '../Cards';
import type { FeaturePage } from '../types';

interface Props {
  pages: FeaturePage[];
  /** Null for everything, which is shown but cannot be changed. */
  chosen: string[] | null;
  onChange: (chosen: string[]) => void;
}

/** What a package can take or leave of a page. */
export const codesOf = ({ code, actions, essential }: FeaturePage) =>
  essential ? [] : [code, ...actions.map((action) => action.code)];

export function FeaturePicker({ pages, chosen, onChange }: Props) {
  const has = (code: string) => chosen?.includes(code) ?? true;
  const toggle = (on: boolean, added: string[], removed = added) => {
    const before = chosen ?? [];
    onChange(
      on ? [...new Set([...before, ...added])] : before.filter((code) => !removed.includes(code)),
    );
  };

  return byFolder(pages).map(([folder, own]) => {
    const all = own.flatMap(codesOf);
    return (
      <Card key={folder} title={folder}>
        <Flex vertical gap={10}>
          <Checkbox
            aria-label={`${folder}的全部功能`}
            disabled={!chosen}
            checked={all.every(has)}
            indeterminate={all.some(has) && !all.every(has)}
            onChange={({ target }) => toggle(target.checked, all)}
          >
            全选
          </Checkbox>
          {own.map((page) => (
            <Flex key={page.code} role="group" aria-label={page.title} wrap gap={8} align="start">
              <Checkbox
                style={{ width: 132, fontWeight: 500 }}
                disabled={!chosen || page.essential}
                checked={page.essential || has(page.code)}
                onChange={({ target }) => toggle(target.checked, codesOf(page))}
              >
                {page.title}
              </Checkbox>
              <Flex wrap gap="8px 4px" flex="1 1 200px" style={{ paddingInlineStart: 24 }}>
                {page.essential ? (
                  <Typography.Text type="secondary">每个套餐都包含</Typography.Text>
                ) : (
                  page.actions.map(({ code, title }) => (
                    <Checkbox
                      key={code}
                      disabled={!chosen}
                      checked={has(code)}
                      onChange={({ target }) => toggle(target.checked, [page.code, code], [code])}
                    >
                      {title}
                    </Checkbox>
                  ))
                )}
              </Flex>
            </Flex>
          ))}
        </Flex>
      </Card>
    );
  });
}
