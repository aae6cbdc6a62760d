import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import { coreFault, Path, ProjectField, toIso } from "@keelson/core-contracts";
import { draft, payloadOf } from "@keelson/event-store";
import type { PrepareOptions } from "@keelson/inference";
import { z } from "zod";
import { createReadContext, type ReadContext } from "../deps.js";
import { openStores } from "../embedded/open-stores.js";
import { fillVectors } from "../embedding/fill-vectors.js";
import { commitPlan } from "../importing/commit-plan.js";
import { transcriptFormat } from "../importing/formats/transcript.js";
import { createPlan } from "../importing/plan.js";
import { createTally } from "../importing/tally.js";
import { Ablation, recall } from "../reading/recall.js";
import { type EvaluationCase, type EvaluationSuite, readSuites } from "./cases.js";
import { type CaseScore, RecallEvaluated, RecallMeasurement, summariseScores } from "./receipt.js";

export const EvaluationRequest = z.strictObject({
  path: Path.describe(
    "A file of cases: questions, each with the ids, refs or paths that answer it.",
  ),
  project: ProjectField,
  limit: z.int().min(1).max(100).default(10).describe("How many results count."),
  without: z.array(Ablation).default([]).describe("Leave out a signal, to see what it is worth."),
});
export type EvaluationRequest = z.output<typeof EvaluationRequest>;

export const EvaluationReceipt = z.object({
  id: z.string(),
  time: z.string(),
  ...RecallMeasurement.shape,
});

export const EvaluationResult = EvaluationReceipt.extend({
  misses: z
    .array(z.object({ place: z.string(), query: z.string(), missing: z.array(z.string()) }))
    .describe("The first 100 questions that fell short. They are not stored."),
});

interface CaseResult extends CaseScore {
  readonly place: string;
  readonly query: string;
  /** The evidence that recall did not find. */
  readonly missing: string[];
  /** Why each configured stage that did not run was skipped. */
  readonly skipped: string[];
}

/** Asks each question as `recall` would be asked it, and journals a receipt. */
export async function evaluate(
  from: ReadContext,
  request: EvaluationRequest,
  preparation: PrepareOptions,
): Promise<z.infer<typeof EvaluationResult>> {
  const { path, project, limit, without: ignoring } = request;
  const embedder = ignoring.includes("vectors") ? undefined : from.embedder;
  const reranker = ignoring.includes("cross_encoder") ? undefined : from.reranker;
  for (const model of [embedder, reranker]) await model?.prepare?.(preparation);

  const answers: CaseResult[] = [];
  for await (const suite of readSuites(path, preparation.signal)) {
    await useSuiteStore(
      { ...from, embedder, reranker },
      suite,
      project,
      preparation,
      async (store) => {
        for (const one of suite.cases) {
          preparation.signal?.throwIfAborted();
          answers.push(
            await runCase(
              store,
              { ...one, project: suite.messages ? project : (one.project ?? project) },
              request,
            ),
          );
          preparation.onProgress?.({ task: "Asking", counts: { questions: answers.length } });
        }
      },
    );
  }
  if (answers.length === 0)
    throw coreFault(
      "invalid_input",
      `${path} has no questions. Give each a line with query and evidence.`,
    );

  const measured: RecallMeasurement = {
    file: basename(path),
    limit,
    ignoring,
    embedder: embedder?.name ?? null,
    reranker: reranker?.name ?? null,
    ...summariseScores(answers),
    skipped: [...new Set(answers.flatMap(({ skipped }) => skipped))],
  };
  const envelope = {
    project,
    stream: from.ids("eval"),
    actor: from.caller.entityId,
    origin: "agent",
  } as const;
  await from.database.transaction((tx) =>
    from.journal.append(tx, [draft(RecallEvaluated, measured, envelope)]),
  );
  const misses = answers
    .filter(({ share }) => share < 1)
    .slice(0, 100)
    .map(({ place, query, missing }) => ({ place, query, missing }));
  return { id: envelope.stream, time: toIso(from.now()), ...measured, misses };
}

async function runCase(
  from: ReadContext,
  { query, now, kind, project, evidence, place }: EvaluationCase & { project: string },
  { limit, without }: EvaluationRequest,
) {
  const began = performance.now();
  const { results, trace } = await recall(
    from,
    { query, now, project, limit },
    { ignoring: without },
  );
  const ms = performance.now() - began;

  const wanted = [...new Set(evidence)];
  const missing = wanted.filter(
    (one) =>
      !results.some(
        ({ id, ref, kind }) =>
          one === id || one === ref || (kind === "passage" && ref?.endsWith(`/${one}`)),
      ),
  );
  const share =
    wanted.length === 0 ? Number(results.length === 0) : 1 - missing.length / wanted.length;
  const isConfigured = ({ stage }: { stage: string }) =>
    stage !== "vectors" || from.embedder !== undefined;
  const skipped = trace.stages
    .filter(isConfigured)
    .flatMap(({ status, note }) => (status === "skipped" && note) || []);
  const answered: CaseScore = {
    kind,
    share,
    ms,
    characters: results.reduce((sum, { text }) => sum + text.length, 0),
  };
  return { ...answered, place, query, missing, skipped };
}

/** A case's own messages go into a temporary store, and never into the user's. */
async function useSuiteStore(
  from: ReadContext,
  { messages }: EvaluationSuite,
  project: string,
  preparation: PrepareOptions,
  use: (store: ReadContext) => Promise<void>,
) {
  if (!messages) return use(from);
  const folder = await mkdtemp(join(tmpdir(), "keelson-eval-"));
  const { deps } = await openStores(join(folder, "cases.db"), from);
  const caller = { ...from.caller, workplace: undefined };
  const plan = createPlan(preparation.signal);
  try {
    const context = {
      ...createReadContext(deps, caller),
      plan,
      project,
      sensitivity: "internal",
      tally: createTally(),
      workplaceOf: () => ({ excluded: false }),
    } as const;
    await transcriptFormat.import(context, Readable.from(messages));
    await commitPlan(context);
    await fillVectors(deps, preparation);
    await use(createReadContext(deps, caller));
  } finally {
    plan.close();
    await deps.database.close();
    await rm(folder, { recursive: true, force: true });
  }
}

export async function listReceipts(
  { journal, reader, caller }: ReadContext,
  project: string,
): Promise<z.infer<typeof EvaluationReceipt>[]> {
  const { items } = await journal.query(reader, caller.grant, {
    project,
    types: [RecallEvaluated.type],
    order: "newest",
  });
  return items.flatMap((event) => {
    const measured = payloadOf(RecallEvaluated, event);
    return measured ? { id: event.stream, time: toIso(event.time), ...measured } : [];
  });
}
