import type { MiningExample } from "../mining/examples.js";
import type { Routine } from "../routine.js";

/** Shorter constants, such as `open` or `json`, are not traced, since they turn up anywhere by chance. */
const MIN_CHARACTERS = 6;

/** Whether runs are not all one end user's. What a single user's runs share may be private to them. */
export const isShared = (runs: readonly MiningExample[]) =>
  runs.some(({ endUser }) => endUser === undefined || endUser !== runs[0]?.endUser);

/**
 * Objects to a constant unless the model or a trusted user came up with it. A value that an
 * outsider wrote, as on a page that tells every visitor what to fetch, stays untrusted however
 * often it occurs.
 */
export function findUntrustedConstant(
  { steps }: Routine,
  support: readonly MiningExample[],
): string | undefined {
  const fixed = steps.flatMap((step) =>
    Object.entries(step.with).flatMap(([name, one]) =>
      one.from === "constant" ? { name, ...one } : [],
    ),
  );
  for (const { name, value } of fixed) {
    const texts = listLeaves(value).filter((text) => text.length >= MIN_CHARACTERS);
    const isOutsiders = (run: MiningExample) => texts.some((text) => isFromOutsider(text, run));
    if (support.filter(isOutsiders).length * 2 >= support.length)
      return `Its fixed ${name} came from a tool's result or a stranger's message.`;
    if (texts.length > 0 && !isShared(support))
      return `Its fixed ${name} was used for one end user alone.`;
  }
  return undefined;
}

const listLeaves = (value: unknown): string[] =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(listLeaves) : [`${value}`];

/** Whether an outsider wrote a text before the model first passed it to any tool. */
function isFromOutsider(text: string, { turns }: MiningExample): boolean {
  const has = (value: unknown) => listLeaves(value).some((leaf) => leaf.includes(text));
  for (const turn of turns) {
    if (turn.kind === "user" && turn.text.includes(text)) return turn.origin === "external";
    if (turn.kind === "user") continue;
    if (turn.calls.some((call) => has(call.arguments))) return false;
    if (turn.calls.some(({ answer }) => answer && has([answer.text, answer.json]))) return true;
  }
  return false;
}
