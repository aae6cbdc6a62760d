import { batches, Fault } from "@keelson/core-contracts";
import { recordsIn } from "@keelson/runtime/internal";
import type { Session } from "../operations/presentation.js";

/** One event, a list of them, one a line, or what `events search --json` printed. */
async function* eventsIn(file: string, signal: AbortSignal) {
  for await (const { place, value } of recordsIn(file, "CloudEvents", signal)) {
    const listed = "events" in value && Array.isArray(value.events) ? value.events : [value];
    yield* listed.map((event) => ({ place, event }));
  }
}

/** Some at a time, so after a mistake the file can be corrected and sent again whole. */
export async function addEvents({
  input,
  operands: [file = ""],
  signal,
  invoke,
  show,
}: Session<"eventsAdd">) {
  const events = [];
  for await (const batch of batches(eventsIn(file, signal), 250)) {
    const added = await invoke("eventsAdd", {
      ...input,
      events: batch.map(({ event }) => event),
    }).catch((error) => {
      if (!(error instanceof Fault)) throw error;
      const [lead = "", at = batch.length === 1 ? 0 : -1] =
        /^events\[(\d+)\]: /.exec(error.message) ?? [];
      throw error.reworded(
        `${batch[Number(at)]?.place ?? file}: ${error.message.slice(lead.length)}`,
      );
    });
    events.push(added.events);
  }
  show({ events: events.flat() });
}
