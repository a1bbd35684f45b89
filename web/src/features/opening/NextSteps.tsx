import { Link } from 'react-router';
import styles from './Opening.module.css';
import { useOpenPaths } from './useOpenPaths';

const NEXT = [
  {
    path: '/machine/market',
    title: '核对市场机器',
    hint: '按经销商、机型和保修看看台数是否对得上',
  },
  { path: '/machine/stock-balance', title: '核对库存', hint: '仓库和各经销商的结存' },
  { path: '/dealer/list', title: '完善经销商', hint: '划定销售区域，填写合同，开通登录账号' },
  { path: '/terminal/list', title: '完善终端', hint: '补充连锁、渠道、证照和照片' },
];

export function NextSteps() {
  const open = useOpenPaths();
  return (
    <section className={styles.section}>
      <h2>接下来</h2>
      <nav className={styles.next} aria-label="接下来">
        {NEXT.filter(({ path }) => open.has(path)).map(({ path, title, hint }) => (
          <Link key={path} to={path}>
            {title}
            <span className={styles.hint}>{hint}</span>
          </Link>
        ))}
      </nav>
      <p className={styles.hint}>导错了？在这些记录被使用之前，可以在「导入记录」中整批撤销。</p>
    </section>
  );
}
