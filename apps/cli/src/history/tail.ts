import { pause } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import type { CommandContext } from "../operations/presentation.js";
import { print, printJson } from "../terminal/print.js";
import { toEventCells } from "./format-events.js";

const EARLIER = 10;
const POLL_MS = 250;

/** Prints the latest few events, and then each new one, until the command is interrupted. */
export async function tailEvents({
  input: { after, ...filter },
  options,
  signal,
  invoke,
}: CommandContext<"eventsFeed">) {
  const tell = (event: OutputOf<"eventsShow">["event"]) =>
    options.json ? printJson(event) : print(toEventCells(event).join("  "));
  // The feed's cursor is taken before the search, so that no event falls between the two.
  let cursor = after ?? (await invoke("eventsFeed", filter)).cursor;
  const earlier = after
    ? []
    : (await invoke("eventsSearch", { ...filter, limit: EARLIER })).events.reverse();
  earlier.forEach(tell);

  while (!signal.aborted) {
    const page = await invoke("eventsFeed", { ...filter, after: cursor });
    for (const { event } of page.events)
      if (!earlier.some(({ keelsonid }) => keelsonid === event.keelsonid)) tell(event);
    cursor = page.cursor;
    if (!page.hasMore) await pause(POLL_MS, signal);
  }
}
