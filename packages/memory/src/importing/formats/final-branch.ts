/** A message's place in a conversation that can fork. */
export interface TreeNode {
  readonly id: string;
  readonly parent?: string;
  readonly time?: number;
}

/**
 * Editing a prompt, or asking for another reply, starts a branch. Lists the ids on the branch that
 * ends at `current`, oldest first. Where the file does not name that end, it is the newest one.
 */
export function listFinalBranch(nodes: readonly TreeNode[], current?: string): Set<string> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const parents = new Set(nodes.map(({ parent }) => parent));
  const leaves = nodes.filter(({ id }) => !parents.has(id));
  const isDated = leaves.every(({ time }) => time !== undefined);
  if (isDated) leaves.sort((a, b) => (a.time ?? 0) - (b.time ?? 0));

  const branch = new Set<string>();
  let node = byId.get(current ?? "") ?? leaves.at(-1) ?? nodes.at(-1);
  while (node && !branch.has(node.id)) {
    branch.add(node.id);
    node = byId.get(node.parent ?? "");
  }
  return new Set([...branch].reverse());
}

export const ABANDONED = { skipped: "on an abandoned branch" };
