import { FULL_GRANT } from "@keelson/core-contracts";
import type { Appended, SealedDraft } from "@keelson/event-store";
import { lockProjects, type WriteContext } from "../deps.js";
import { isCodingCall } from "../work/draft-notes.js";
import { writeUnseen } from "../writing/messages.js";
import { analyseMessages, weighEvent, writeEvents } from "../writing/write.js";
import { type CommitContext, createImportSteps } from "./import-steps.js";
import type { PlannedEvent } from "./plan.js";
import { countMessage, toSealedDraft } from "./plan-events.js";
import { REDACTED_EARLIER } from "./tally.js";

const weigh = ({ content }: PlannedEvent) => weighEvent(content);

/** Stores the plan's events, in order, and returns the runs in which a coding tool was called. A long record, such as a run, takes several steps. */
export async function commitEvents(context: CommitContext): Promise<Set<string>> {
  const { plan, tally } = context;
  const steps = createImportSteps(context, { minSize: 128, maxSize: 1000 });
  /** What has been stored of the record that is under way, and whether it has been redacted since. */
  let [stored, isRedacted]: [Appended[], boolean] = [[], false];

  const codingRuns = new Set<string>();

  while (!plan.events.isEmpty) {
    const next = plan.events.peek(steps.size, weigh);
    const other = next.findIndex(({ firstStands }) => firstStands !== next[0]?.firstStands);
    const batch = (other === -1 ? next : next.slice(0, other)).map((planned, at) => {
      const previous = at === 0 ? stored.at(-1)?.event.id : undefined;
      return {
        planned,
        event: toSealedDraft(plan, planned),
        follows: previous ? [previous] : (planned.follows ?? []),
      };
    });
    const index = analyseMessages(
      context,
      batch.map(({ event }) => event),
    );
    const weight = batch.reduce((sum, { planned }) => sum + weigh(planned), 0);
    const results = await steps.write(weight, (to) =>
      writeBatch({ ...to, index }, batch, isRedacted),
    );
    plan.events.advance(batch.length);

    for (const { planned, event } of batch) {
      const result = results.get(event);
      isRedacted = !result && !planned.endsRecord;
      if (result) stored.push(result);
      if (result && isCodingCall(result.event)) codingRuns.add(event.stream);
      if (!planned.endsRecord) continue;
      if (!result) tally.skip(REDACTED_EARLIER, stored[0]?.event.project);
      else if (planned.firstStands) countMessage(tally, result, event.sensitivity ?? "internal");
      else tally.countEvents(planned.counted, stored);
      stored = [];
    }
  }
  return codingRuns;
}

/** Gives a result for each event but those that a redaction keeps out. */
async function writeBatch(
  to: WriteContext,
  batch: readonly { planned: PlannedEvent; event: SealedDraft; follows: readonly string[] }[],
  startsRedacted: boolean,
) {
  await lockProjects(
    to,
    batch.map(({ event }) => event.project),
  );
  const followed = await to.journal.find(
    to.tx,
    FULL_GRANT,
    batch.flatMap(({ follows }) => follows),
  );
  const isErased = (id: string) => followed.has(id) && followed.get(id)?.payload === undefined;

  const events: SealedDraft[] = [];
  let isRedacted = startsRedacted;
  for (const { planned, event, follows } of batch) {
    isRedacted ||= follows.some(isErased);
    if (!isRedacted) events.push(event);
    if (planned.endsRecord) isRedacted = false;
  }
  const results = batch[0]?.planned.firstStands
    ? await writeUnseen(to, events)
    : await writeEvents(to, events, { areClean: true });
  return new Map(events.map((event, at) => [event, results[at]]));
}
