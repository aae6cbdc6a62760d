import { getErrorCode } from "@keelson/core-contracts";
import type { InputOf, OutputOf } from "@keelson/runtime";
import type { CommandContext } from "../operations/presentation.js";
import { ask, hasTerminal } from "../terminal/ask.js";
import { formatCounts, type Lines } from "../terminal/layout.js";
import { print } from "../terminal/print.js";
import { warn } from "../terminal/report.js";
import { formatItem, formatNumberedItems, type MemoryItem } from "./format-items.js";

type ReviewDecision = Pick<InputOf<"review">, "action" | "conflicts" | "text">;

export function formatReviewQueue({ items = [], count = 0 }: OutputOf<"review">): Lines {
  if (count === 0) return "Nothing waits for review.";
  return [
    formatNumberedItems(items),
    "",
    `Waiting: ${formatCounts({ memories: count })}. See keelson accept --help, or reject.`,
  ];
}

/** Asks about each memory that waits for review. With no terminal, it only lists them. */
export async function reviewInteractively(session: CommandContext<"review">) {
  const { input, options, signal, invoke, show } = session;
  const queue = await invoke("review", input);
  if (options.json || !hasTerminal() || queue.count === 0) return show(queue);

  const { items = [] } = queue;
  for (const [at, { id }] of items.entries()) {
    // An earlier answer may have settled this memory, or changed what it conflicts with.
    const { item } = await invoke("explain", { id });
    if (item?.status !== "candidate") continue;
    print(["", formatItem(item, `${at + 1} of ${items.length}: `)]);

    const decision = await askForDecision(item, signal);
    if (decision === "quit") break;
    if (decision === "skip") continue;
    await invoke("review", { ...decision, ids: [id], revision: item.revision }).then(
      () =>
        print(
          `${decision.action === "accept" ? "Accepted" : "Rejected"}. To take it back: keelson undo ${id}`,
        ),
      (error) =>
        ["revision_stale", "change_refused", "invalid_input"].includes(getErrorCode(error) ?? "")
          ? warn(error)
          : Promise.reject(error),
    );
  }
  const { count = 0 } = await invoke("review", input);
  print([
    "",
    count === 0 ? "Nothing more waits." : `Still waiting: ${formatCounts({ memories: count })}.`,
  ]);
}

async function askForDecision(
  { conflicts = [] }: MemoryItem,
  signal: AbortSignal,
): Promise<ReviewDecision | "skip" | "quit"> {
  const hasRival = conflicts.some(({ status }) => status === "active");
  const accept = { action: "accept", conflicts: hasRival ? "replace" : undefined } as const;
  const choices = hasRival ? "[a]ccept in place of the other, [b]oth hold" : "[a]ccept";

  for (;;) {
    const answer =
      (await ask(`${choices}, [e]dit, [r]eject, [s]kip, [q]uit?`, signal))?.toLowerCase() ?? "q";
    const is = (word: string) => answer !== "" && word.startsWith(answer);
    if (is("quit")) return "quit";
    if (is("skip")) return "skip";
    if (is("accept")) return accept;
    if (is("reject")) return { action: "reject" };
    if (is("both") && hasRival) return { action: "accept", conflicts: "compatible" };
    const text = is("edit") && (await ask("Accept it with this wording:", signal));
    if (text) return { ...accept, text };
  }
}
