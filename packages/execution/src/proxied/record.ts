import {
  type Caller,
  highestSensitivity,
  isWithin,
  type Sensitivity,
} from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";
import { draft, type EventDraft, eventIdOf } from "@keelson/event-store/internal";
import { ModelAnswered, RunStarted, SensitivityRaised } from "../events.js";
import { mediatedRunId } from "../mediated/transcript.js";
import { firstSignalOf, halted, haltOf } from "../signals/signals.js";
import { envelopeOf } from "../steps/phases.js";
import { draftsFor, type Judged, type Recalled } from "./drafts.js";
import type { Exchange, ProxyDeps } from "./exchange.js";
import type { Entry } from "./history.js";
import { createWriter } from "./writer.js";

const RAISED = ["private", "secret"] as const;

export const replyIdentity = ({ entityId, onBehalfOf }: Caller, id: string) =>
  JSON.stringify(["reply", entityId, onBehalfOf?.endUser, id]);

export type Ending = Omit<ModelAnswered, "conversation" | "keyId" | "endUser" | "reach">;

/**
 * Journals one exchange: what is new in the request, and then the reply. Its
 * `sensitivity` is the highest that the conversation has had, since replies repeat what they were told.
 */
export async function openRecord(
  { database, journal, settings }: ProxyDeps,
  { caller, project, onAnswered }: Omit<Exchange, "body">,
  conversation: string,
  atLeast: Sensitivity,
) {
  const run = { id: mediatedRunId(caller, project, conversation), project, actor: caller.entityId };
  const endUser = caller.onBehalfOf?.endUser;
  const idOf = (identity: string) => eventIdOf(project, identity);
  const markOf = (what: string) => `${what} of ${run.id}`;
  const wanted = [...["start", ...RAISED].map(markOf), firstSignalOf(run)];
  const marks = await journal.stored(database, wanted.map(idOf));
  const halt = marks.has(idOf(firstSignalOf(run))) && (await haltOf(journal, database, run));
  if (halt) throw halted(run, halt);
  const isMarked = (what: string) => marks.has(idOf(markOf(what)));

  const sensitivity = highestSensitivity("internal", atLeast, ...RAISED.filter(isMarked));
  const causeId = idOf(markOf("start"));
  const envelope = { ...envelopeOf(run), origin: "agent", sensitivity } as const;
  const drafts = draftsFor(run, causeId, sensitivity);
  const isFull = settings.journal !== "metadata";

  const opening: EventDraft[] = [];
  if (!isMarked("start"))
    opening.push(
      draft(
        RunStarted,
        { entrance: "gateway", conversation, endUser },
        { ...envelope, identity: markOf("start") },
      ),
    );
  const isRaised = !isWithin("internal", sensitivity) && !isMarked(sensitivity);
  if (isRaised)
    opening.push(
      draft(SensitivityRaised, {}, { ...envelope, causeId, identity: markOf(sensitivity) }),
    );

  const writer = createWriter(database, opening, async (tx, all) => {
    // A client may resend a message a little changed.
    const appended = await journal.append(tx, all, { firstStands: true });
    // Local servers reuse their replies' ids, and each answer's usage counts.
    const last = all.at(-1);
    if (last?.type === ModelAnswered && appended.at(-1)?.outcome === "duplicate")
      await journal.append(tx, [{ ...last, identity: undefined }]);
  });
  if (isRaised) await writer.commit();

  return {
    run: run.id,
    sensitivity,
    /** Before anything else is written to the run, such as a hold. */
    flush: () => writer.commit(),

    async request(entries: readonly Entry[], recalled?: Recalled) {
      const marked = isFull
        ? entries.map((entry) => ({ entry, id: idOf(drafts.identityOf(entry)) }))
        : [];
      const stored = await journal.stored(
        database,
        isMarked("start") ? marked.map(({ id }) => id) : [],
      );
      const fresh: EventDraft[] = [];
      for (const { entry, id } of marked)
        if (!stored.has(id)) fresh.push(...(await drafts.entry(entry)));
      writer.soon([...fresh, ...(recalled ? drafts.recalled(recalled) : [])]);
    },

    async reply(
      ending: Ending,
      { said = [], judged = [] }: { said?: readonly Entry[]; judged?: readonly Judged[] } = {},
      also?: (tx: Transaction) => Promise<void>,
    ) {
      const fresh: EventDraft[] = [];
      for (const entry of isFull ? said : []) fresh.push(...(await drafts.entry(entry)));
      for (const one of judged) fresh.push(...(await drafts.judged(one, isFull)));
      const {
        keyId,
        grant: { domains, sensitivity: ceiling },
      } = caller;
      const reach = ending.replyId ? { domains, sensitivity: ceiling } : undefined;
      const answered = { ...ending, conversation, keyId, endUser, reach };
      const identity = ending.replyId && replyIdentity(caller, ending.replyId);
      await writer.commit(
        [
          ...fresh,
          draft(ModelAnswered, answered, { ...envelope, causeId, identity: identity || undefined }),
        ],
        also,
      );
      onAnswered?.({
        ...answered,
        verdicts: judged.map(({ judgement }) => judgement.verdict.verdict),
      });
    },
  };
}
export type ExchangeRecord = Awaited<ReturnType<typeof openRecord>>;
