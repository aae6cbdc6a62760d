import { Fault, toBatches } from "@keelson/core-contracts";
import { readJsonRecords } from "@keelson/memory";
import type { CommandContext } from "../operations/presentation.js";

/** Reads a file that holds one event, a list of events, one event a line, or the output of `events search --json`. */
async function* readEvents(file: string, signal: AbortSignal) {
  for await (const { place, value } of readJsonRecords(file, "CloudEvents", signal)) {
    const listed = "events" in value && Array.isArray(value.events) ? value.events : [value];
    yield* listed.map((event) => ({ place, event }));
  }
}

/** Stores a file's events in batches. After an error, the corrected file can be sent again whole. */
export async function importEvents({
  input,
  operands: [file = ""],
  signal,
  invoke,
  show,
}: CommandContext<"eventsAdd">) {
  const events = [];
  for await (const batch of toBatches(readEvents(file, signal), 250)) {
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
