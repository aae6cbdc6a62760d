import {
  CallJudged,
  cutTo,
  type Judgement,
  MAX_KEPT_CHARACTERS,
  ResultAdmitted,
} from "@keelson/checkpoint/internal";
import type { Sensitivity, ToolCall } from "@keelson/core-contracts";
import { draft, type EventDraft } from "@keelson/event-store";
import { AssistantMessage, clean, RuntimeMessage, UserMessage } from "@keelson/memory/internal";
import type { z } from "zod";
import { RecallStep } from "../loop/step-kinds.js";
import { envelopeOf, phaseIdentity, phasesOf } from "../steps/phases.js";
import type { Run } from "../steps/step.js";
import {
  admittedPayload,
  judgedPayload,
  refusalOf,
  resultOf,
  ToolStep,
  withoutCredentials,
} from "../steps/tool-records.js";
import { type Entry, type Keyed, messageIdentity } from "./history.js";

export type Judged = Keyed & { readonly judgement: Judgement };
export type Recalled = { readonly key: string } & z.infer<typeof RecallStep.result>;

const MESSAGES = { user: UserMessage, system: RuntimeMessage, assistant: AssistantMessage };

/** A client's conversation, as the same events that Keelson's own loop writes. */
export function draftsFor(run: Run, causeId: string, sensitivity: Sensitivity) {
  const labels = { origin: "external", sensitivity } as const;
  const envelope = { ...envelopeOf(run), ...labels };
  const stepOf = (key: string, proposal: ToolCall) =>
    phasesOf(run, { kind: ToolStep, key, causeId, labels, proposal });
  /** Of the event by which an entry is known to be journaled. */
  const identityOf = (entry: Entry) =>
    "name" in entry ? messageIdentity(entry) : phaseIdentity(run, entry.key, "result");

  return {
    identityOf,

    async entry(entry: Entry): Promise<EventDraft[]> {
      if ("name" in entry) {
        const { kind, text, origin } = entry;
        const kept = cutTo((await clean(text)).value, MAX_KEPT_CHARACTERS);
        return [
          draft(
            MESSAGES[kind],
            { text: kept, recallable: false },
            { ...envelope, origin, causeId, identity: identityOf(entry) },
          ),
        ];
      }
      const { key, call, output } = entry;
      const step = stepOf(key, await withoutCredentials(call));
      const admitted = draft(ResultAdmitted, admittedPayload(call, output), {
        ...envelope,
        causeId: step.id("commit"),
        identity: `admission of ${key}`,
      });
      return [
        step.intent,
        step.proposal,
        step.commit,
        admitted,
        step.result("done", { result: resultOf(output) }),
      ];
    },

    recalled({ key, hits }: Recalled): EventDraft[] {
      const step = phasesOf(run, {
        kind: RecallStep,
        key,
        causeId,
        labels,
        proposal: { limit: hits.length },
      });
      return [step.intent, step.proposal, step.commit, step.result("done", { result: { hits } })];
    },

    /** Unless it `isFull`, with nothing that repeats an argument. */
    async judged({ key, call, judgement: given }: Judged, isFull: boolean): Promise<EventDraft[]> {
      const { verdict, reason, rule } = given.verdict;
      const judgement = isFull
        ? given
        : { ...given, message: "", verdict: { verdict, reason, rule } as Judgement["verdict"] };
      const step = stepOf(
        key,
        isFull ? await withoutCredentials(call) : { ...call, arguments: "" },
      );
      return [
        step.intent,
        step.proposal,
        draft(CallJudged, await judgedPayload(call, judgement), {
          ...envelope,
          causeId: step.id("proposal"),
        }),
        judgement.proceeds ? step.commit : step.result("refused", { result: refusalOf(judgement) }),
      ];
    },
  };
}
