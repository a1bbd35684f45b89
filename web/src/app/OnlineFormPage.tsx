import { useLocation } from 'react-router';
import { ResourceList } from '../resource/ResourceList';

/** JeecgBoot's online-form list: here `/online/cgformList/product/part` lists `product/part`. */
export default function OnlineFormPage() {
  const base = useLocation().pathname.replace(/^\/(online\/cgform\w*\/)?/, '');
  return <ResourceList base={base} />;
}
