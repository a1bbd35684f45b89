interface Branching<Node> {
  children?: Node[] | null;
}

/** Every node, each before those under it. */
export function nodesOf<Node extends Branching<Node>>(roots: Node[]): Node[] {
  return roots.flatMap((node) => [node, ...nodesOf(node.children ?? [])]);
}

/** The matches with all that is under them, and the nodes that lead to them. */
export function narrowed<Node extends Branching<Node>>(
  roots: Node[],
  matches: (node: Node) => boolean,
): Node[] {
  return roots.flatMap((node) => {
    if (matches(node)) return [node];
    const children = narrowed(node.children ?? [], matches);
    return children.length > 0 ? [{ ...node, children }] : [];
  });
}

export const contains = (keyword: string, ...texts: unknown[]) =>
  texts.some((text) =>
    String(text ?? '')
      .toLowerCase()
      .includes(keyword.trim().toLowerCase()),
  );
