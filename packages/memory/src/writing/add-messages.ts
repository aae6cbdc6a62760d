import { Instant, Name, ProjectField, Sensitivity } from "@keelson/core-contracts";
import { createPacer } from "@keelson/database";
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

type Message = AddMessagesRequest["messages"][number];

/** A step's weight, where a short message is 1. It keeps the event loop for about ten milliseconds. */
const STEP_WEIGHT = 40;
/** A list of no more steps than this is always one transaction. */
const MAX_STEPS_AT_ONCE = 5;

/** Stores messages that the caller has just heard, and returns their ids. */
export async function addMessages(
  from: ReadContext,
  { conversation, messages, project, sensitivity }: AddMessagesRequest,
) {
  const filterTurn = createTurnFilter();
  function toDraft({ id = from.ids("msg"), content, name: speaker, time, ...message }: Message) {
    const role = toRole(message.role);
    const text = filterTurn(role, content);
    const said = { id, conversation, role, text, speaker, time, project };
    return draftMessage(from, said, { origin: resolveMessageOrigin(from, role), sensitivity });
  }

  const pace = createPacer();
  const steps = [];
  for (const some of splitIntoSteps(messages)) {
    await pace();
    const events = await prepareEvents(from, some.map(toDraft));
    await pace();
    steps.push({ events, index: analyseMessages(from, events) });
  }

  // Without ids, a retry after a failure midway would store the first messages twice.
  const isAtomic = steps.length <= MAX_STEPS_AT_ONCE || messages.some(({ id }) => id === undefined);
  const ids: string[] = [];
  for (const together of isAtomic ? [steps] : steps.map((step) => [step])) {
    if (ids.length > 0) await from.database.giveWay();
    await transact(from, async (to) => {
      for (const [at, { events, index }] of together.entries()) {
        if (at > 0) await pace();
        ids.push(...(await writeUnseen({ ...to, index }, events)).map(({ event }) => event.id));
      }
      // A host keeps what a transaction returns as the answer for an idempotency key.
      return ids.length === messages.length ? { ids } : undefined;
    });
  }
  return { ids };
}

function splitIntoSteps(messages: readonly Message[]): Message[][] {
  const steps: Message[][] = [];
  let weight = Infinity;
  for (const message of messages) {
    const own = weighEvent({ body: message.content });
    weight += own;
    if (weight <= STEP_WEIGHT) steps.at(-1)?.push(message);
    else {
      steps.push([message]);
      weight = own;
    }
  }
  return steps;
}
