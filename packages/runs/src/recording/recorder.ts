import type { EventType, IdGenerator, ToolCall } from "@keelson/core-contracts";
import { cutText, FULL_GRANT, readArguments, toCanonicalJson } from "@keelson/core-contracts";
import type { Envelope, Reservations } from "@keelson/event-store";
import { deriveEventId, draft, payloadOf, readOrElse } from "@keelson/event-store";
import type {
  AdmittedOutput,
  Judgement,
  Labels,
  MessagePart,
  RunPosition,
  Transcript,
  Verdict,
} from "@keelson/safety";
import {
  MAX_KEPT_CHARACTERS,
  readScheduledPrompt,
  redactArguments,
  redactValue,
  removeQuotes,
} from "@keelson/safety";
import type { z } from "zod";
import {
  CallJudged,
  PromptScheduled,
  ResultAdmitted,
  RunStarted,
  StepFinished,
  StepProposed,
} from "../events.js";
import { MESSAGE_EVENTS } from "../message-events.js";
import type { Run } from "../run.js";
import { toEnvelope, toMarkIdentity } from "../run.js";
import type { RecallHit } from "../step-kinds.js";
import { RecallStep, ToolStep, toRefusal, toStepResult } from "../step-kinds.js";
import type { CommitGroup } from "./commit-group.js";
import type { FinishedStep, Step } from "./step.js";
import { draftPhases, toPhaseId } from "./step.js";
import type { StepRunnerDeps } from "./step-runner.js";
import { createStepRunner } from "./step-runner.js";
import { storeRunWrite } from "./store-run-write.js";
import type { Effects, InTransaction, QueuedWrite } from "./write-queue.js";
import { createWriteQueue } from "./write-queue.js";

export interface RecorderDeps extends StepRunnerDeps {
  readonly ids: IdGenerator;
}

/** When a recorder writes, and what it keeps. */
export interface RecorderOptions {
  /**
   * `durable`, the default, has each record on disk before it returns, and so before the effect. `buffered` keeps
   * records until `commit`, and leaves out those that are stored already, for a client that resends its history.
   */
  readonly mode?: "durable" | "buffered";
  /** For a run that is not in the journal yet. Its start is written with its first record. */
  readonly start?: z.input<typeof RunStarted.payload>;
  /** The labels of a record that gives none. By default `agent` and `internal`. */
  readonly labels?: Labels;
  /** A client's own loop drives the run, perhaps from several processes, and cannot be stopped by an erasure. */
  readonly isClientRun?: boolean;
  /** For a client's run on a server: shares its transactions with other runs. */
  readonly commitGroup?: CommitGroup;
  /** The client puts a held call to its user by itself, so the call may yet run. */
  readonly clientAsks?: boolean;
  /**
   * Names the one report from a client that this recorder is for, such as a hook's: at most one verdict, one result, and one
   * message and event with no key. Another recorder with that name adds none of them again.
   */
  readonly delivery?: string;
  /** With `delivery`: keeps the results of two equal calls with no id from taking one step in the spool. */
  readonly reservations?: Reservations;
  /** The folder that the client has moved to, if it has left its workspace's top. */
  readonly folder?: string;
  /** Keeps tools' names and verdicts, and no message, argument or result. */
  readonly keepsMetadataOnly?: boolean;
  /** A name for a message's part that is the same each time that the client resends it. Null if the part is known to be stored. */
  nameMessage?(part: MessagePart): Promise<string | null | undefined>;
  /** The same for a call that goes out to the client, which will send it back with its result. */
  nameCall?(call: ToolCall): string;
  /** The same for a result, so that a second one for a call is told from the first, resent. */
  nameResult?(key: string, output: AdmittedOutput): string;
}

/** Writes one run into the journal. Every entrance records through one, so all runs have the same events. */
export interface Recorder extends Transcript {
  readonly run: Run;
  /** Records any other event of the run. */
  recordEvent<Schema extends z.ZodType>(
    type: EventType<Schema>,
    payload: z.input<Schema>,
    envelope?: Partial<Pick<Envelope, "causeId" | "identity" | "origin" | "sensitivity">>,
  ): Promise<void>;
  /** Adds to what is written with the next records. */
  addEffects(effects: Effects): void;
  /** Records which memories were put before the model. */
  recordRecall(key: string, hits: RecallHit[]): Promise<void>;
  /** Takes a step of Keelson's own: journals it, performs it unless it has a result, and journals that. */
  step<Proposal, Result>(step: Step<Proposal, Result>): Promise<FinishedStep<Result>>;
  /** Writes all that is buffered in one transaction, which `also` joins unless it is kept for later. */
  commit(also?: InTransaction): Promise<void>;
  /** Commits in a moment, without anyone waiting. */
  commitSoon(): void;
}

const EXTERNAL = { origin: "external" } as const;

/** As many calls as may be under way at once and still find their own proposals. */
const MAX_OPEN_CALLS = 100;
/** Nearly every result is of one of the last few calls, so those are read first. */
const RECENT_CALLS = 4;

/** Builds the recorder of one run. The journal must declare `runEvents`. */
export function createRecorder(
  deps: RecorderDeps,
  run: Run,
  options: RecorderOptions = {},
): Recorder {
  const { database, journal, ids } = deps;
  const { mode = "durable", keepsMetadataOnly, delivery, reservations, folder } = options;
  const { labels = { origin: "agent", sensitivity: "internal" } } = options;
  const startIdentity = toMarkIdentity(run, "start");
  const startId = deriveEventId(run.project, startIdentity);
  const envelope = { ...toEnvelope(run), ...labels, causeId: startId };
  const runner = createStepRunner(deps);
  const answered = new Set<string>();

  const queue = createWriteQueue(deps, (write) => storeRunWrite(deps, run, options, write));
  const { commit } = queue;
  if (options.start) {
    const first = { ...envelope, causeId: undefined, identity: startIdentity };
    const start = draft(RunStarted, options.start, first);
    queue.add({ draft: () => [start] });
  }

  async function write(one: QueuedWrite): Promise<void> {
    queue.add(one);
    if (mode === "durable") await commit();
  }

  const draftCall = async (call: ToolCall, key: string, position: RunPosition) =>
    draftPhases(run, {
      kind: ToolStep,
      key,
      causeId: position.causeId ?? startId,
      labels: position.labels ?? labels,
      proposal: keepsMetadataOnly ? { ...call, arguments: "" } : await redactCall(call),
    });

  /** A step has one result. Whatever else the model is given for that call is text that the client added. */
  function draftFurtherResult(key: string, { texts }: AdmittedOutput, identity: string) {
    const payload = { text: cutText(texts.join("\n"), MAX_KEPT_CHARACTERS), recallable: false };
    const causeId = toPhaseId(run, key, "result");
    return draft(MESSAGE_EVENTS.system, payload, { ...envelope, ...EXTERNAL, causeId, identity });
  }

  /** The keys of those of the latest steps that made this call, newest first. Gemini CLI gives its calls no ids. */
  async function listSteps(call: ToolCall, limit: number): Promise<string[]> {
    const { items } = await journal.query(database, FULL_GRANT, {
      correlationId: run.id,
      types: [StepProposed.type],
      order: "newest",
      limit,
    });
    return items.flatMap((event) => {
      const { key = "", proposal } = payloadOf(StepProposed, event) ?? {};
      const { id, name, arguments: args } = ToolStep.proposal.safeParse(proposal).data ?? {};
      return name === call.name && id === call.id && (id || args === call.arguments) ? key : [];
    });
  }

  /** Whether one of these finished steps has its result from this delivery. */
  async function isDelivered(keys: readonly string[]): Promise<boolean> {
    if (delivery === undefined || keys.length === 0) return false;
    const ids = keys.map((key) => deriveEventId(run.project, toAdmissionIdentity(key)));
    const admissions = [...(await journal.find(database, FULL_GRANT, ids)).values()];
    return admissions.some((event) => payloadOf(ResultAdmitted, event)?.delivery === delivery);
  }

  /** Whether other hooks may be bringing results that only their delivery tells from this call's. */
  const mayHaveRivals = ({ id }: ToolCall) => delivery !== undefined && id === "";

  const reserveResult = (call: ToolCall, key: string) =>
    !mayHaveRivals(call) ||
    (reservations?.reserve(toPhaseId(run, key, "result"), delivery ?? "") ?? true);

  /** The key of the unfinished step that a result belongs to, or of a new one. Undefined if the result is stored already. */
  async function chooseStep(given: ToolCall): Promise<string | undefined> {
    const call = await redactCall(given);
    for (const limit of [RECENT_CALLS, MAX_OPEN_CALLS]) {
      const keys = await listSteps(call, limit);
      const stored = await journal.stored(
        database,
        keys.map((key) => toPhaseId(run, key, "result")),
      );
      const isFinished = (key: string) => stored.has(toPhaseId(run, key, "result"));
      if (await isDelivered(keys.filter(isFinished))) return undefined;
      const open = keys.find((key) => !isFinished(key) && reserveResult(call, key));
      if (open) return open;
    }
    return delivery ?? ids("call");
  }

  const nameOnce = (what: string) => delivery && `${what} of ${delivery}`;

  return {
    run,
    commit,
    commitSoon: queue.commitSoon,
    addEffects: (effects) => queue.add({ draft: () => [], effects }),

    async step(step) {
      await commit();
      return runner.step(run, step);
    },

    recordEvent: (type, payload, given) =>
      write({
        draft: () => [
          draft(type, payload, { ...envelope, identity: nameOnce(type.type), ...given }),
        ],
      }),

    async recordMessage(
      parts,
      { key = nameOnce("speech"), causeId = startId, labels: given = labels, speaker } = {},
    ) {
      for (const [at, part] of keepsMetadataOnly ? [] : parts.entries()) {
        const { role, storedText: text = part.text, origin, isIncomplete } = part;
        const name = key ? `${key}${at > 0 ? `-${at}` : ""}` : await options.nameMessage?.(part);
        if (name === null) continue;
        const identity = name && toMessageIdentity(name);
        const continues = parts.slice(0, at).some((earlier) => earlier.role === role) || undefined;
        queue.add({
          skipIfStored: identity && deriveEventId(run.project, identity),
          async draft() {
            const keep = async (words: string) =>
              cutText((await redactValue(words)).value, MAX_KEPT_CHARACTERS);
            const payload = {
              text: await keep(text),
              recallable: false,
              continues,
              isIncomplete,
              speaker: role === "user" && speaker ? await keep(speaker) : undefined,
            };
            const own = { ...envelope, ...given, origin, causeId, identity };
            return [draft(MESSAGE_EVENTS[role], payload, own)];
          },
        });
      }
      if (mode === "durable") await commit();
    },

    recordJudgement(call, given, position = {}) {
      const key =
        position.key ?? delivery ?? ((given.proceeds && options.nameCall?.(call)) || ids("call"));
      const judgement = keepsMetadataOnly ? removeValues(given) : given;
      const { verdict, hold, proceeds } = judgement;
      const observed = (proceeds && verdict.verdict !== "allow") || undefined;
      const judged = draft(
        CallJudged,
        {
          callId: call.id,
          tool: call.name,
          verdict: removeQuotes(verdict),
          hold,
          observed,
          folder,
        },
        {
          ...envelope,
          ...position.labels,
          causeId: toPhaseId(run, key, "proposal"),
          identity: nameOnce(CallJudged.type),
        },
      );
      if (position.isInStep) return write({ draft: () => [judged] });

      return write({
        skipIfStored: delivery && toPhaseId(run, key, "intent"),
        async draft() {
          const step = await draftCall(call, key, position);
          const events = [step.intent, step.proposal, judged];
          const prompt = keepsMetadataOnly
            ? undefined
            : readScheduledPrompt(await redactCall(call));
          if (prompt)
            events.push(
              draft(
                PromptScheduled,
                { prompt },
                { ...envelope, identity: nameOnce(PromptScheduled.type) },
              ),
            );
          if (proceeds) return [...events, step.commit];
          if (options.clientAsks && verdict.verdict === "ask") return events;
          return [...events, step.result("refused", { result: toRefusal(judgement) })];
        },
      });
    },

    async recordResult(call, output, position = {}) {
      if (keepsMetadataOnly) return;
      const { admission, handle, reused } = output;
      const draftAdmission = (key: string, identity?: string) =>
        draft(
          ResultAdmitted,
          { callId: call.id, admission, handle, reused, delivery },
          {
            ...envelope,
            ...position.labels,
            ...EXTERNAL,
            causeId: toPhaseId(run, key, "commit"),
            identity,
          },
        );

      // The results of two equal calls can find the same step at once. The second then takes another.
      for (;;) {
        const key = position.key ?? (await chooseStep(call));
        if (key === undefined) return;
        if (position.isInStep) return write({ draft: () => [draftAdmission(key)] });
        const resultId = toPhaseId(run, key, "result");
        const result = toStepResult(output);
        const unnamed = toAdmissionIdentity(key);
        const name = options.nameResult?.(key, output);
        const identity = name === undefined ? unnamed : toAdmissionIdentity(name);
        const isRepeat = name !== undefined && answered.has(key);
        if (name !== undefined) answered.add(key);
        await write({
          skipIfStored: name === undefined ? resultId : deriveEventId(run.project, identity),
          async draft() {
            if (name !== undefined) {
              const unnamedId = deriveEventId(run.project, unnamed);
              const stored = await readOrElse(
                journal.stored(database, [resultId, unnamedId]),
                new Set(),
              );
              // A result that was stored with no name cannot be told from this one, and may have been masked since.
              if (stored.has(unnamedId) && !isRepeat) return [];
              if (stored.has(resultId) || isRepeat)
                return [draftFurtherResult(key, output, identity)];
            }
            const step = await draftCall(call, key, position);
            const finished = step.result("done", { result, labels: EXTERNAL });
            return [
              step.intent,
              step.proposal,
              step.commit,
              draftAdmission(key, identity),
              finished,
            ];
          },
        }).finally(() => mayHaveRivals(call) && reservations?.release(resultId));
        if (position.key || key === delivery) return;
        const stored = payloadOf(
          StepFinished,
          (await journal.find(database, FULL_GRANT, [resultId])).get(resultId),
        );
        if (!stored) return;
        const isOwn = mayHaveRivals(call)
          ? await isDelivered([key])
          : toCanonicalJson(stored.result) === toCanonicalJson(result);
        if (isOwn) return;
      }
    },

    recordRecall(key, hits) {
      const proposal = { limit: hits.length };
      const step = draftPhases(run, { kind: RecallStep, key, causeId: startId, labels, proposal });
      const finished = step.result("done", { result: { hits } });
      return write({ draft: () => [step.intent, step.proposal, step.commit, finished] });
    },
  };
}

/** The call with each credential in its arguments replaced, as it may be stored. */
export async function redactCall(call: ToolCall): Promise<ToolCall> {
  const read = readArguments(call);
  const { value, kinds } = await redactArguments(
    read.kind === "valid" ? read.arguments : call.arguments,
  );
  return kinds.length > 0 ? { ...call, arguments: JSON.stringify(value) } : call;
}

/** The judgement with nothing in it that repeats an argument. */
function removeValues(judgement: Judgement): Judgement {
  const { verdict, reason, rule } = judgement.verdict;
  return { ...judgement, message: "", verdict: { verdict, reason, rule } as Verdict };
}

const toAdmissionIdentity = (name: string) => `admission of ${name}`;
const toMessageIdentity = (name: string) => `message ${name}`;

/** The event id of the first part of a message that was recorded under a key or a name. The key must be unique in its project. */
export const toMessageId = ({ project }: Run, key: string) =>
  deriveEventId(project, toMessageIdentity(key));
