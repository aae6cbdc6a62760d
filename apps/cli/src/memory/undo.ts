import type { Session } from "../operations/presentation.js";
import { excerpt } from "../terminal/layout.js";
import { print } from "../terminal/print.js";

const MAX_TOLD = 10;

/** The last change may have been a memory's creation, so it says how each now stands. */
export async function undoAndTell({ input, options, invoke, show }: Session<"manage">) {
  const output = await invoke("manage", input);
  show(output);
  if (options.json || output.outcome !== "committed") return;
  for (const id of input.ids.slice(0, MAX_TOLD)) {
    const { status, history } = await invoke("explain", { id });
    const { text } = history.findLast((step) => step.text) ?? {};
    print([`${id} is ${status}${text ? `: ${excerpt(text, 80)}` : "."}`]);
  }
}
