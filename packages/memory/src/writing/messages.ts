import {
  type Caller,
  deriveId,
  FULL_GRANT,
  type Origin,
  type Sensitivity,
} from "@keelson/core-contracts";
import { type Appended, draft, type EventDraft, type SealedDraft } from "@keelson/event-store";
import type { Filing } from "@keelson/runs";
import { lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import type { Role } from "../model/labels.js";
import { MESSAGE_TYPES } from "../model/messages.js";
import { deriveDraftId } from "./append-cleaned.js";
import { writeEvents } from "./write.js";

export const MAX_MESSAGE_LENGTH = 1_000_000;

/** One message of a conversation, from wherever it came. */
export interface ConversationMessage extends Pick<Filing, "people" | "metadata"> {
  /** Unique in its project. */
  readonly id: string;
  readonly conversation: string;
  readonly role: Role;
  readonly text: string;
  readonly time?: number;
  readonly speaker?: string;
  readonly title?: string;
  readonly project: string;
}

/**
 * Returns the origin of a message that the caller witnessed itself, rather than found in a file.
 */
export function resolveMessageOrigin({ caller }: Pick<ReadContext, "caller">, role: Role): Origin {
  if (role === "user") return caller.speaksAs.user;
  return role === "assistant" && caller.speaksAs.user !== "external" ? "agent" : "external";
}

export const deriveConversationStream = (
  { onBehalfOf }: Caller,
  { project, conversation }: Pick<ConversationMessage, "project" | "conversation">,
) => deriveId("ses", project, conversation, ...(onBehalfOf ? [onBehalfOf.endUser] : []));

/**
 * The id of a message that a client gives none, by which a hook and an import know it for the same.
 * One turn can take several prompts.
 */
export const deriveTurnMessageId = (
  conversation: string,
  turn: string,
  { role, content }: { role: string; content: string },
) => [conversation, turn, role, content.length].join("/");

export function draftMessage(
  { caller }: Pick<ReadContext, "caller">,
  { id, role, time, project, ...said }: ConversationMessage,
  labels: { origin: Origin; sensitivity: Sensitivity },
): EventDraft {
  const endUser = caller.onBehalfOf?.endUser;
  const whose = endUser === undefined ? [] : [endUser];
  return draft(
    MESSAGE_TYPES[role],
    { recallable: true, ref: id, endUser, ...said },
    {
      project,
      time,
      actor: caller.entityId,
      ...labels,
      stream: deriveConversationStream(caller, { project, conversation: said.conversation }),
      identity: [`message ${id}`, ...whose].join("\n"),
    },
  );
}

/**
 * Stores those of the prepared events whose identity is new, and returns an outcome for every one.
 * The first version wins, because a hook and an import may both see a message and label it differently.
 */
export async function writeUnseen(
  to: WriteContext,
  drafts: readonly SealedDraft[],
): Promise<Appended[]> {
  await lockProjects(
    to,
    drafts.map(({ project }) => project),
  );
  const identified = drafts.map((given) => [deriveDraftId(given), given] as const);
  const known = await to.journal.find(
    to.tx,
    FULL_GRANT,
    identified.map(([id]) => id),
  );
  const unseen = new Map<string, EventDraft>();
  for (const [id, given] of identified)
    if (!known.has(id) && !unseen.has(id)) unseen.set(id, given);
  for (const { event } of await writeEvents(to, [...unseen.values()], { areClean: true }))
    known.set(event.id, event);

  return identified.flatMap(([id, given]) => {
    const event = known.get(id);
    return event ? { event, outcome: unseen.get(id) === given ? "appended" : "duplicate" } : [];
  });
}
