import {
  AppstoreOutlined,
  ClusterOutlined,
  CoffeeOutlined,
  HomeOutlined,
  SettingOutlined,
  ShopOutlined,
} from '@ant-design/icons';

// Listed by hand: looking icons up by name would put all 800 in the bundle.
const ICONS: Record<string, typeof HomeOutlined> = {
  appstore: AppstoreOutlined,
  cluster: ClusterOutlined,
  coffee: CoffeeOutlined,
  home: HomeOutlined,
  setting: SettingOutlined,
  shop: ShopOutlined,
};

export function MenuIcon({ name, className }: { name?: string | null; className?: string }) {
  const Icon = ICONS[name ?? ''] ?? AppstoreOutlined;
  return <Icon className={className} aria-hidden />;
}
