import {
  deriveId,
  Instant,
  Name,
  ProjectField,
  Sensitivity,
  sha256,
} from "@keelson/core-contracts";
import { createPacer, createStepWriter, type Transaction } from "@keelson/database";
import { payloadOf, type SealedDraft } from "@keelson/event-store";
import { UserMessage } from "@keelson/runs";
import { createTurnFilter } from "@keelson/safety";
import { z } from "zod";
import { createWriteContext, type ReadContext } from "../deps.js";
import { ChatRole, toRole } from "../model/messages.js";
import { learnFromMessage } from "../statements/learn-from-message.js";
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
  unverified: z
    .boolean()
    .optional()
    .describe("Anyone may have written them, so they are external and nothing is learned."),
});
export type AddMessagesRequest = z.output<typeof AddMessagesRequest>;

type Message = AddMessagesRequest["messages"][number];

/** A step's weight, where a short message is 1. It keeps the event loop for about ten milliseconds. */
const STEP_WEIGHT = 40;
/** A list of no more weight than this is one transaction. One that lacks ids is for longer, since a retry would repeat its first steps. */
const MAX_WEIGHT_AT_ONCE = { withIds: 200, withoutIds: 2000 };

const weigh = ({ content }: Message) => weighEvent({ body: content });

/** A longer list is a backlog, which is learned from in the background. */
const MAX_LEARNED_AT_ONCE = 20;

/**
 * Stores messages that the caller has just heard, and returns their ids. An end user's are learned
 * from in the same transaction, since their next chat may come at once, and to another process.
 */
export async function addMessages(
  from: ReadContext,
  request: AddMessagesRequest,
  { learns = false } = {},
) {
  const { conversation, messages, project, sensitivity, unverified } = request;
  const weights = messages.map(weigh);
  const hasIds = messages.every(({ id }) => id !== undefined);
  const isAtomic = sum(weights) <= MAX_WEIGHT_AT_ONCE[hasIds ? "withIds" : "withoutIds"];
  // Such a list's ids follow from the whole of it, so that sending it again finishes it.
  const { entityId, onBehalfOf } = from.caller;
  const digest = !isAtomic && !hasIds && sha256(JSON.stringify([entityId, onBehalfOf, request]));

  const [filterTurn, pace] = [createTurnFilter(), createPacer()];
  const events: SealedDraft[] = [];
  for (const [at, { content, name: speaker, time, ...message }] of messages.entries()) {
    await pace();
    const id = message.id ?? (digest ? deriveId("msg", digest, `${at}`) : from.ids("msg"));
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
    const origin = unverified ? "external" : resolveMessageOrigin(from, role);
    events.push(
      ...(await prepareEvents(from, [draftMessage(from, said, { origin, sensitivity })])),
    );
  }

  /** Takes the next messages up to this weight, or at least one, and analyses them. */
  async function takeBatch(maxWeight: number): Promise<Batch> {
    await pace();
    let count = 1;
    while (count < weights.length && sum(weights.slice(0, count + 1)) <= maxWeight) count += 1;
    const taken = events.splice(0, count);
    return { taken, weight: sum(weights.splice(0, count)), index: analyseMessages(from, taken) };
  }

  const learnsAtOnce =
    learns && !unverified && onBehalfOf && messages.length <= MAX_LEARNED_AT_ONCE;
  const ids: string[] = [];
  async function write(tx: Transaction, batches: readonly Batch[]) {
    const to = createWriteContext(from, from.caller, tx);
    for (const [at, { taken, index }] of batches.entries()) {
      if (at > 0) await pace();
      for (const { event, outcome } of await writeUnseen({ ...to, index }, taken)) {
        ids.push(event.id);
        const said = learnsAtOnce && outcome === "appended" && payloadOf(UserMessage, event);
        if (said) await learnFromMessage(to, { ...event, ...said });
      }
    }
    // A host keeps what a transaction returns as the answer for an idempotency key.
    return events.length === 0 ? { ids } : undefined;
  }

  if (isAtomic) {
    const batches: Batch[] = [];
    while (events.length > 0) batches.push(await takeBatch(STEP_WEIGHT));
    await from.database.transaction((tx) => write(tx, batches));
  }
  const steps = createStepWriter(from.database, { minSize: STEP_WEIGHT, maxSize: STEP_WEIGHT });
  while (events.length > 0) {
    const batch = await takeBatch(steps.size);
    await steps.write(batch.weight, (tx) => write(tx, [batch]));
  }
  return { ids };
}

interface Batch {
  readonly taken: SealedDraft[];
  readonly weight: number;
  readonly index: ReadContext["index"];
}

const sum = (numbers: readonly number[]) => numbers.reduce((total, one) => total + one, 0);
