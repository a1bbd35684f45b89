export interface Rule {
  name: string;
  args: string[];
}

export interface RuleKind {
  title: string;
  /** An example for each argument. */
  examples: string[];
  /** Its one input takes several arguments, separated by commas. */
  isList?: boolean;
}

export const PREDICATES: Record<string, RuleKind> = {
  Path: { title: '路径', examples: ['/orders/**，多个用逗号分隔'], isList: true },
  Method: { title: '请求方法', examples: ['GET, POST'], isList: true },
  Host: { title: '域名', examples: ['*.example.com'], isList: true },
  Header: { title: '请求头', examples: ['名称', '正则表达式，可不填'] },
  Query: { title: '查询参数', examples: ['名称', '正则表达式，可不填'] },
  After: { title: '晚于', examples: ['2026-03-01 08:30:00'] },
  Before: { title: '早于', examples: ['2026-03-01 08:30:00'] },
};

export const FILTERS: Record<string, RuleKind> = {
  StripPrefix: { title: '去掉路径前缀', examples: ['段数，如 1'] },
  PrefixPath: { title: '加上路径前缀', examples: ['/api'] },
  RewritePath: { title: '改写路径', examples: ['/old/(.*)', '/new/$1'] },
  AddRequestParameter: { title: '设置查询参数', examples: ['名称', '值'] },
  AddRequestHeader: { title: '设置请求头', examples: ['名称', '值'] },
  RemoveRequestHeader: { title: '去掉请求头', examples: ['名称'] },
  AddResponseHeader: { title: '设置响应头', examples: ['名称', '值'] },
  RemoveResponseHeader: { title: '去掉响应头', examples: ['名称'] },
};

/** As the form holds it: a list is one text. */
export const toInputs = ({ name, args }: Rule): Rule => ({
  name,
  args: PREDICATES[name]?.isList ? [args.join(', ')] : args,
});

export function fromInputs({ name, args = [] }: { name: string; args?: (string | undefined)[] }) {
  const { examples = [], isList } = PREDICATES[name] ?? FILTERS[name] ?? {};
  const given = examples.map((_, index) => args[index] ?? '');
  return { name, args: isList ? (given[0]?.split(/[,，\s]+/).filter(Boolean) ?? []) : given };
}
