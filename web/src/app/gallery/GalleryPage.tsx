import { Flex } from 'antd';
import { useSearchParams } from 'react-router';
import { PageHeader } from '../../ui/PageHeader';
import { useTabTitle } from '../../ui/useTabTitle';
import { Buttons } from './Buttons';
import { Display } from './Display';
import { Inputs } from './Inputs';

const DISPLAY = { key: 'display', label: '数据展示', Exhibits: Display };
const BUTTONS = { key: 'buttons', label: '按钮权限', Exhibits: Buttons };
const SECTIONS = [DISPLAY, { key: 'inputs', label: '表单控件', Exhibits: Inputs }, BUTTONS];

/** The product's own components, on the user's own data. It is in `app` since they are of every layer. */
export default function GalleryPage() {
  const [search, setSearch] = useSearchParams();
  const section = SECTIONS.find(({ key }) => key === search.get('section')) ?? DISPLAY;
  useTabTitle(`示例：${section.label}`);

  return (
    <>
      <PageHeader
        title="组件示例"
        description="各页面共用的组件。这里显示的都是您有权查看的真实数据，试用不会改动它们。"
        search={{
          label: '搜索按钮权限',
          onSearch: (keyword) => setSearch({ section: BUTTONS.key, keyword }, { replace: true }),
        }}
        tabs={{
          items: SECTIONS.map(({ key, label }) => ({ key, label })),
          activeKey: section.key,
          onChange: (key) => setSearch({ section: key }, { replace: true }),
        }}
      />
      <Flex vertical gap={16}>
        <section.Exhibits />
      </Flex>
    </>
  );
}
