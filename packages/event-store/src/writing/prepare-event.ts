import {
  ArtifactRef,
  Id,
  type IdGenerator,
  Name,
  Origin,
  parse,
  type SealedContent,
  Sensitivity,
  sealContent,
} from "@keelson/core-contracts";
import { z } from "zod";
import { deriveEventId, type EventDraft } from "../event.js";

const CheckedEnvelope = z.object({
  project: Name,
  stream: Id,
  actor: Id,
  origin: Origin,
  sensitivity: Sensitivity.default("internal"),
  identity: z.string().min(1).optional(),
  time: z.int().optional(),
  correlationId: Id.optional(),
  causeId: Id.optional(),
  artifacts: z.array(ArtifactRef).default([]),
});

/** A draft that is valid, has its id, and has its payload sealed. */
export interface PreparedEvent extends z.infer<typeof CheckedEnvelope> {
  readonly id: string;
  readonly type: EventDraft["type"];
  readonly payload: unknown;
  readonly sealed: SealedContent;
}

/** A draft whose payload is valid and sealed. */
export type SealedDraft = EventDraft & Required<Pick<EventDraft, "sealed">>;

function sealPayload({ type, payload: given, sealed }: EventDraft) {
  if (sealed && sealed.payload === given) return sealed;
  const payload = parse(type.payload, given, `${type.type} payload`);
  return { payload, content: sealContent(payload) };
}

/** Validates a draft and seals its payload, so that `append` has less to do inside its transaction. */
export function sealDraft(draft: EventDraft): SealedDraft {
  parse(CheckedEnvelope, draft, draft.type.type);
  const sealed = sealPayload(draft);
  return Object.assign({}, draft, { payload: sealed.payload, sealed });
}

export function prepareEvent(draft: EventDraft, ids: IdGenerator): PreparedEvent {
  const { type } = draft;
  const envelope = parse(CheckedEnvelope, draft, type.type);
  const { payload, content } = sealPayload(draft);
  const { project, identity } = envelope;
  const id = identity === undefined ? ids("evt") : deriveEventId(project, identity);
  return { id, type, payload, sealed: content, ...envelope };
}
