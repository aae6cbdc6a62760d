import { pause } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import type { Session } from "../operations/presentation.js";
import { print, printJson } from "../terminal/print.js";
import { eventCells } from "./event-lines.js";

const EARLIER = 10;
const POLL_MS = 250;

/** The latest few, and then each as it comes, until it is interrupted. */
export async function tail({
  input: { after, ...filter },
  options,
  signal,
  invoke,
}: Session<"eventsFeed">) {
  const tell = (event: OutputOf<"eventsShow">["event"]) =>
    options.json ? printJson(event) : print([eventCells(event).join("  ")]);
  // The feed starts first, so nothing falls between the two.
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
