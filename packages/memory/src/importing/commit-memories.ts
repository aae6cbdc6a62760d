import { getErrorCode } from "@keelson/core-contracts";
import { lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import { loadMemories, type StoredMemory } from "../model/records.js";
import { type Conflicts, findConflicts, NO_CONFLICTS } from "../writing/conflicts.js";
import { findKeyUse, storeReceipts, surveyKeys } from "../writing/idempotency.js";
import { buildReceipt, rememberCleaned } from "../writing/remember.js";
import { createMemories, type PreparedMemory, prepareMemory } from "../writing/write.js";
import { type ConflictScreen, createConflictScreen } from "./conflict-screen.js";
import { type CommitContext, createImportSteps, narrowToEndUser } from "./import-steps.js";
import type { PlannedMemory } from "./plan.js";
import { type ImportTally, REDACTED_EARLIER } from "./tally.js";

const SKIPPED: Readonly<Record<string, string>> = {
  redacted_before: REDACTED_EARLIER,
  rejected_before: "rejected earlier",
};

/** What a memory that may repeat or update another costs, against one that is simply new. */
const UNUSUAL_WEIGHT = 8;

type ScreenedMemory = PlannedMemory & {
  readonly fresh: PreparedMemory;
  readonly conflicts?: Conflicts;
};

/** Stores the plan's memories, except those that have since been corrected, forgotten or redacted here. */
export async function commitMemories(context: CommitContext): Promise<void> {
  const { plan, tally } = context;
  const steps = createImportSteps(context, { minSize: 48, maxSize: 200 });
  const screen = createConflictScreen(plan.memoryCount);
  let waiting: ScreenedMemory[] = [];

  while (waiting.length > 0 || !plan.memories.isEmpty) {
    if (waiting.length === 0) waiting = await screenNext(context, screen, steps.size);
    if (waiting.length === 0) continue;
    const batch = waiting;
    const index = context.index.analyseAhead(batch.flatMap(({ fresh }) => fresh.entries));
    waiting = await steps.write(steps.size, async (to) => {
      const projects = listProjects(batch);
      await lockProjects(to, projects);
      // A person has written since the batch was screened, so `remember` looks for conflicts again.
      const isStale = !(await screen.isCurrent(to, projects));
      const checked = isStale ? batch.map((one) => ({ ...one, conflicts: undefined })) : batch;
      return batch.slice(await writeSome({ ...to, index }, tally, checked, steps.size));
    });
  }
}

const listProjects = (memories: readonly PlannedMemory[]) => [
  ...new Set(memories.map(({ fresh }) => fresh.project)),
];

const surveyPlannedKeys = (from: ReadContext, memories: readonly PlannedMemory[]) =>
  surveyKeys(
    from,
    memories.map((one) => ({
      statement: one.cleaned.value,
      caller: narrowToEndUser(from, one.endUser).caller,
    })),
  );

/** Takes the next memories from the plan, counts those that are stored already, and finds the others' conflicts. */
async function screenNext(context: CommitContext, screen: ConflictScreen, size: number) {
  const { plan, tally } = context;
  const next = plan.memories.peek(
    size,
    ({ fresh }) => 1 + Math.floor(fresh.body.text.length / 1000),
  );
  plan.memories.advance(next.length);
  await plan.yieldTurn();
  const keys = await surveyPlannedKeys(context, next);
  const unstored = next.filter((_, at) => keys[at]?.use !== "same");
  for (const [at, { fresh }] of next.entries())
    if (keys[at]?.use === "same") tally.count("unchanged", "memories", fresh.project);

  await screen.refresh(context, listProjects(unstored), plan.yieldTurn);
  const screened: ScreenedMemory[] = [];
  for (const memory of unstored) {
    await plan.yieldTurn();
    const claim = { project: memory.fresh.project, ...memory.fresh.body };
    const conflicts = screen.mayConflict(claim)
      ? await findConflicts(narrowToEndUser(context, memory.endUser), claim, { imported: true })
      : NO_CONFLICTS;
    const body = { ...memory.fresh.body, conflicts: conflicts.ids };
    screened.push({
      ...memory,
      conflicts,
      fresh: await prepareMemory(context, { ...memory.fresh, body }),
    });
  }
  return screened;
}

/**
 * Stores memories in order until the budget is spent, and returns how many. Those whose key and
 * wording are both new go in together. Any other is left to `remember`.
 */
async function writeSome(
  to: WriteContext,
  tally: ImportTally,
  memories: readonly ScreenedMemory[],
  budget: number,
): Promise<number> {
  const keys = await surveyPlannedKeys(to, memories);
  const taken = new Set((await findSameWordings(to, memories)).map(toWordingKey));
  const fresh: ScreenedMemory[] = [];
  let [done, spent] = [0, 0];

  for (const memory of memories) {
    if (spent >= budget) break;
    const [key, wording] = [keys[done++], toWordingKey(memory.fresh)];
    const isNew = key?.use === "free" && !taken.has(key.id) && !taken.has(wording);
    taken.add(wording).add(`${key?.id}`);
    if (isNew && memory.conflicts) {
      fresh.push(memory);
      spent += 1;
    } else {
      await writeNew(to, tally, fresh.splice(0));
      await writeUnusual(narrowToEndUser(to, memory.endUser), tally, memory);
      spent += UNUSUAL_WEIGHT;
    }
  }
  await writeNew(to, tally, fresh);
  return done;
}

const toWordingKey = ({ project, body }: PlannedMemory["fresh"]) =>
  JSON.stringify([project, body.endUser, facet.says(body.text)]);

/** Finds every stored memory that one of these could repeat. */
async function findSameWordings(to: WriteContext, memories: readonly PlannedMemory[]) {
  const found: StoredMemory[][] = [];
  for (const project of listProjects(memories)) {
    const bodies = memories.flatMap(({ fresh }) => (fresh.project === project ? fresh.body : []));
    const owners = bodies.flatMap(({ endUser }) =>
      endUser === undefined ? [] : facet.endUser(endUser),
    );
    const facets = [
      bodies.map(({ text }) => facet.says(text)),
      ...(owners.length === bodies.length ? [[...new Set(owners)]] : []),
    ];
    found.push(await browseMemories(to, { project, facets, everyEndUser: true }));
  }
  return found.flat();
}

async function writeNew(to: WriteContext, tally: ImportTally, memories: readonly ScreenedMemory[]) {
  const stored = await createMemories(
    to,
    memories.map(({ fresh }) => fresh),
  );
  await storeReceipts(
    to,
    memories.map(
      ({ cleaned: { value: statement, removed }, endUser, conflicts = NO_CONFLICTS }, at) => {
        const memory = stored[at] as StoredMemory;
        const { caller } = narrowToEndUser(to, endUser);
        return { statement, caller, memory, receipt: buildReceipt(memory, { conflicts, removed }) };
      },
    ),
  );
  for (const { project } of stored) tally.count("imported", "memories", project);
}

async function writeUnusual(to: WriteContext, tally: ImportTally, memory: ScreenedMemory) {
  try {
    const { duplicate } = await rememberImported(to, memory);
    tally.count(duplicate ? "unchanged" : "imported", "memories", memory.fresh.project);
  } catch (error) {
    const reason = SKIPPED[getErrorCode(error) ?? ""];
    if (!reason) throw error;
    tally.skip(reason);
  }
}

/** Each text that a foreign key has had gets its own idempotency key. */
async function rememberImported(to: WriteContext, { cleaned, isId, conflicts }: ScreenedMemory) {
  let earlier: string | undefined;
  for (let turn = 1; ; turn += 1) {
    const idempotencyKey = cleaned.value.idempotencyKey?.replace(
      /^(import 1 )?/,
      `import ${turn} `,
    );
    const value = { ...cleaned.value, idempotencyKey };
    const used = await findKeyUse(to, value);
    if (!used?.isReused) {
      const [old] = await loadMemories(to, isId && earlier ? [earlier] : []);
      const replaces = old?.status === "active" && old.origin === "external" ? old : undefined;
      return rememberCleaned(to, { ...cleaned, value }, { imported: true, replaces, conflicts });
    }
    earlier = used.receipt.id ?? undefined;
  }
}
