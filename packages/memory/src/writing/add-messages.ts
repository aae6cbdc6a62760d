import { setImmediate } from "node:timers/promises";
import { Instant, Name, ProjectField, Sensitivity, toBatches } from "@keelson/core-contracts";
import type { SealedDraft } from "@keelson/event-store";
import { createTurnFilter } from "@keelson/safety";
import { z } from "zod";
import { type ReadContext, transact } from "../deps.js";
import { ChatRole, toRole } from "../model/messages.js";
import { draftMessage, MAX_MESSAGE_LENGTH, resolveMessageOrigin, writeUnseen } from "./messages.js";
import { analyseMessages, prepareEvents, weighEvent } from "./write.js";

export const AddMessagesRequest = z.strictObject({
  conversation: Name.describe("The conversation's id."),
  messages: z
    .array(
      z.strictObject({
        id: Name.optional().describe("Unique in the project. With one, a retry adds nothing."),
        role: ChatRole,
        content: z.string().max(MAX_MESSAGE_LENGTH),
        name: Name.optional(),
        time: Instant.optional(),
      }),
    )
    .min(1)
    .max(1000)
    .describe("Each has a role and content, and may have an id, a name and a time."),
  project: ProjectField,
  sensitivity: Sensitivity.default("internal").describe("Who may recall them."),
});
export type AddMessagesRequest = z.output<typeof AddMessagesRequest>;

/** Stores messages that the caller has just heard, and returns their ids. */
export async function addMessages(
  from: ReadContext,
  { conversation, messages, project, sensitivity }: AddMessagesRequest,
) {
  const filterTurn = createTurnFilter();
  const drafts = messages.map(
    ({ id = from.ids("msg"), content, name: speaker, time, ...message }) => {
      const role = toRole(message.role);
      const said = {
        id,
        conversation,
        role,
        text: filterTurn(role, content),
        speaker,
        time,
        project,
      };
      return draftMessage(from, said, { origin: resolveMessageOrigin(from, role), sensitivity });
    },
  );
  const events: SealedDraft[] = [];
  for await (const some of toBatches(drafts, PREPARED_AT_ONCE)) {
    if (events.length > 0) await setImmediate();
    events.push(...(await prepareEvents(from, some)));
  }

  // Without ids, a retry after a failure midway would store the first messages twice.
  const steps = messages.every(({ id }) => id !== undefined) ? splitIntoSteps(events) : [events];
  const ids: string[] = [];
  for (const step of steps) {
    if (ids.length > 0) await from.database.giveWay();
    await transact({ ...from, index: analyseMessages(from, step) }, async (to) => {
      ids.push(...(await writeUnseen(to, step)).map(({ event }) => event.id));
      // A host keeps what a transaction returns as the answer for an idempotency key.
      return step === steps.at(-1) ? { ids } : undefined;
    });
  }
  return { ids };
}

const PREPARED_AT_ONCE = 50;
const STEP_WEIGHT = 200;

function splitIntoSteps(events: readonly SealedDraft[]): SealedDraft[][] {
  const steps: SealedDraft[][] = [];
  let weight = Infinity;
  for (const event of events) {
    const own = weighEvent(event.sealed.content);
    weight += own;
    if (weight <= STEP_WEIGHT) steps.at(-1)?.push(event);
    else {
      steps.push([event]);
      weight = own;
    }
  }
  return steps;
}
