import { CallJudged, ResultAdmitted, type Transcript } from "@keelson/checkpoint/internal";
import {
  type Caller,
  FULL_GRANT,
  type Ids,
  stableId,
  type ToolCall,
} from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";
import { draft, type EventDraft, eventIdOf, payloadOf } from "@keelson/event-store/internal";
import { clean, RuntimeMessage, UserMessage } from "@keelson/memory/internal";
import { RunStarted, StepProposed } from "../events.js";
import { envelopeOf, phaseIdentity, phasesOf } from "../steps/phases.js";
import type { Run } from "../steps/step.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";
import {
  admittedPayload,
  judgedPayload,
  refusalOf,
  resultOf,
  ToolStep,
  withoutCredentials,
} from "../steps/tool-records.js";

export interface Mediated {
  /** Such as `claude-code` or `mcp`. */
  readonly entrance: string;
  /** The client's own id for it. */
  readonly conversation: string;
  /** The client puts a held call to its user by itself, so the call may yet run. */
  readonly clientAsks?: boolean;
}

/** Nobody can reach another caller's run by naming its conversation. */
export const mediatedRunId = (
  { entityId, onBehalfOf }: Caller,
  project: string,
  conversation: string,
) => stableId("run", project, entityId, onBehalfOf?.endUser ?? "", conversation);

/** As many calls as may be under way at once and still find their own proposals. */
const MAX_OPEN = 100;
const MODEL = { origin: "agent", sensitivity: "internal" } as const;
const EXTERNAL = { origin: "external" } as const;

/** Journals a client's conversation as the same steps that Keelson's own loop takes, in one commit for each hook. */
export function journaledTranscript(
  { database, journal, ids }: StepRunnerDeps & { ids: Ids },
  run: Run,
  { entrance, conversation, clientAsks, endUser }: Mediated & { endUser?: string },
): Transcript {
  const envelope = envelopeOf(run);
  const identity = `start of ${run.id}`;
  const startId = eventIdOf(run.project, identity);
  const append = (...drafts: EventDraft[]) =>
    database.transaction(async (tx) => void (await journal.append(tx, drafts)));
  const stepFor = (proposal: ToolCall, key = ids("call")) =>
    phasesOf(run, { kind: ToolStep, key, causeId: startId, labels: MODEL, proposal });
  let hasBegun = false;

  /** The proposal that a result belongs to. Gemini CLI gives its calls no ids. */
  async function openStep(tx: Transaction, call: ToolCall) {
    await tx.lock(`results of ${run.id}`);
    const { items } = await journal.query(tx, FULL_GRANT, {
      correlationId: run.id,
      types: [StepProposed.type],
      order: "newest",
      limit: MAX_OPEN,
    });
    for (const event of items) {
      const { key = "", proposal } = payloadOf(StepProposed, event) ?? {};
      const proposed = ToolStep.proposal.safeParse(proposal).data;
      if (
        proposed?.name !== call.name ||
        proposed.id !== call.id ||
        (!call.id && proposed.arguments !== call.arguments)
      )
        continue;
      const finished = await journal.find(tx, FULL_GRANT, [
        eventIdOf(run.project, phaseIdentity(run, key, "result")),
      ]);
      if (finished.size === 0) return stepFor(proposed, key);
    }
    return stepFor(call);
  }

  return {
    async begin() {
      hasBegun ||= (await journal.find(database, FULL_GRANT, [startId])).size > 0;
      if (!hasBegun)
        await append(
          draft(
            RunStarted,
            { entrance, conversation, endUser },
            { ...envelope, ...MODEL, identity },
          ),
        );
    },

    async heard({ kind, text, origin }) {
      const payload = { text: (await clean(text)).value, recallable: false };
      await append(
        draft(kind === "user" ? UserMessage : RuntimeMessage, payload, {
          ...envelope,
          origin,
          causeId: startId,
        }),
      );
    },

    async judged(call, judgement) {
      const step = stepFor(await withoutCredentials(call));
      const judged = draft(CallJudged, await judgedPayload(call, judgement), {
        ...envelope,
        ...MODEL,
        causeId: step.id("proposal"),
      });
      const isUndecided = clientAsks && judgement.verdict.verdict === "ask";
      const ending = judgement.proceeds
        ? [step.commit]
        : isUndecided
          ? []
          : [step.result("refused", { result: refusalOf(judgement) })];
      await append(step.intent, step.proposal, judged, ...ending);
    },

    async answered(call, output) {
      const proposal = await withoutCredentials(call);
      await database.transaction(async (tx) => {
        const step = await openStep(tx, proposal);
        const admitted = draft(ResultAdmitted, admittedPayload(call, output), {
          ...envelope,
          ...EXTERNAL,
          causeId: step.id("commit"),
        });
        await journal.append(tx, [
          step.intent,
          step.proposal,
          step.commit,
          admitted,
          step.result("done", { result: resultOf(output), labels: EXTERNAL }),
        ]);
      });
    },
  };
}
