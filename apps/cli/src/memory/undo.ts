import type { CommandContext } from "../operations/presentation.js";
import { truncate } from "../terminal/layout.js";
import { print } from "../terminal/print.js";

const MAX_SHOWN = 10;

/** Undoes the last change and prints each memory's status, since the change undone may have been its creation. */
export async function undoAndShowStatus({
  input,
  options,
  invoke,
  show,
}: CommandContext<"manage">) {
  const output = await invoke("manage", input);
  show(output);
  if (options.json || output.outcome !== "committed") return;
  for (const id of input.ids.slice(0, MAX_SHOWN)) {
    const { status, history } = await invoke("explain", { id });
    const { text } = history.findLast((step) => step.text) ?? {};
    print(`${id} is ${status}${text ? `: ${truncate(text, 80)}` : "."}`);
  }
}
