import { Link } from 'react-router';
import { useMe } from '../../api/auth';
import { imageUrl } from '../../api/http';
import { HOME_PATH } from '../../api/menu';
import { Logo } from '../../ui/Logo';
import styles from './BrandLink.module.css';

export function BrandLink({ logoOnly = false }: { logoOnly?: boolean }) {
  const { name, logo } = useMe().branding;
  return (
    <Link className={styles.brand} to={HOME_PATH} title={name}>
      <Logo src={imageUrl(logo)} name={name} />
      {!logoOnly && <span>{name}</span>}
    </Link>
  );
}
