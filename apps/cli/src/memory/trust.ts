import type { OutputOf } from "@keelson/runtime";
import type { CommandContext } from "../operations/presentation.js";
import { confirm, hasTerminal } from "../terminal/ask.js";
import { formatCounts, type Lines } from "../terminal/layout.js";
import { print } from "../terminal/print.js";
import { formatNumberedItems } from "./format-items.js";

/** Shows the team's lines that are not trusted, and trusts just those if the user agrees. */
export async function showThenTrust({
  input,
  options,
  signal,
  invoke,
  show,
}: CommandContext<"trust">) {
  const found = await invoke("trust", input);
  const ids = found.untrusted.map(({ id }) => id);
  if (input.ids?.length || input.revoke || ids.length === 0) return show(found);
  if (!options.yes && (options.json || !hasTerminal())) return show(found);

  if (!options.json) print([formatNumberedItems(found.untrusted), ""]);
  const question = "Your agents will take these for your own word. Trust them?";
  if (options.yes || (await confirm(question, signal))) return show(await invoke("trust", { ids }));
  process.exitCode = 1;
  print("Nothing was changed. To trust only some: keelson trust ID");
}

export function formatTrust({ changed, untrusted }: OutputOf<"trust">): Lines {
  const done = changed > 0 ? `Changed your trust in ${formatCounts({ memories: changed })}.` : [];
  if (untrusted.length === 0) return [done, "None of the team's memories waits for your trust."];
  return [
    changed > 0 ? done : [formatNumberedItems(untrusted), ""],
    `Not trusted: ${formatCounts({ memories: untrusted.length })}. Name their ids, or add --yes for all.`,
  ];
}
