import {
  coreFault,
  Id,
  isOwnActor,
  isPersonSpeaking,
  LOCAL_AGENT,
  OWNER,
  requireScope,
  servesCustomer,
} from "@keelson/core-contracts";
import type { z } from "zod";
import type { ReadContext, WriteContext } from "../deps.js";
import { describesProject, type MemoryType } from "../model/labels.js";
import type { CommitReceipt, WriteReceipt } from "../model/receipt.js";
import { loadRecords, type StoredRecord } from "../model/records.js";
import { commitQuoted } from "../quoting/commit-quoted.js";
import type { Item } from "../reading/item.js";
import { findRestatements } from "../text/restatements.js";
import { findConflicts } from "../writing/conflicts.js";
import { resolveProvenance } from "../writing/provenance.js";
import { cleanText } from "../writing/remember.js";
import { Statement } from "../writing/statement.js";
import { findContradictedLines } from "./file-statements.js";
import { listPersonalProjects, toPersonId } from "./personal-projects.js";
import { isTeamId, MemoryScope } from "./scope.js";
import { readTeamMemories, requireTeamMemory } from "./team-memories.js";
import { addTeamLine, createUnsharedFault } from "./write-team.js";

export const ScopedStatement = Statement.extend({
  scope: MemoryScope.optional().describe(
    "project by default. me: all projects. team: shared in git.",
  ),
  repeats: Id.optional().describe("A memory that says the same."),
});

/** Stores a statement for a person, a project or its team. The receipt names a file's line that it contradicts. */
export async function rememberInScope(
  to: WriteContext,
  { scope = "project", repeats, ...given }: z.output<typeof ScopedStatement>,
): Promise<CommitReceipt> {
  if (scope === "team" && repeats !== undefined)
    throw coreFault(
      "invalid_input",
      "repeats is for stored memories. Leave it out with the scope team.",
    );
  const statement = await inheritTeamOrigin(to, given);
  if (scope !== "project") {
    requireScope(to.caller, statement.project);
    for (const source of (await loadRecords(to, statement.sources ?? [])).values())
      if (isCustomers(to, source)) throw createUnsharedFault("What rests on a customer's words");
  }
  const project = scope === "me" ? requirePersonalProject(to, statement.type) : statement.project;
  const receipt = await (scope === "team"
    ? rememberForTeam(to, statement)
    : commitQuoted(to, { ...statement, project, repeats }));
  return flagReceipt(
    to,
    statement.project,
    { ...receipt, ...(scope === "me" && { scope }) },
    statement,
  );
}

/**
 * The team's lines are not stored, so a memory keeps no link to one. What a model cites or repeats from a line that
 * nobody has trusted is still `external`.
 */
async function inheritTeamOrigin(from: ReadContext, statement: Statement): Promise<Statement> {
  const { project, text, sources = [], quote } = statement;
  const cited: Item[] = [];
  for (const id of sources.filter(isTeamId)) cited.push(await requireTeamMemory(from, id));
  const { items } = isPersonSpeaking(from.caller)
    ? { items: [] }
    : await readTeamMemories(from, project);
  const isExternal = items.some(
    (line) =>
      line.origin === "external" &&
      (sources.includes(line.id) || findRestatements(text, line.text).length > 0),
  );
  return {
    ...statement,
    ...(isExternal && { origin: "external" }),
    ...(cited.length > 0 && { sources: sources.filter((id) => !isTeamId(id)) }),
    ...(quote && cited.some((line) => line.text.includes(quote)) && { quote: undefined }),
  };
}

async function rememberForTeam(to: WriteContext, given: Statement): Promise<WriteReceipt> {
  const { value: statement, removed } = await cleanText(given);
  const { origin, sensitivity } = await resolveProvenance(to, statement);
  const write = { ...statement, type: statement.type ?? "fact", origin, sensitivity };
  const { told } = await findConflicts(to, { ...write, validFrom: to.now() });
  return { ...(await addTeamLine(to, write)), ...told, ...(removed.length > 0 && { removed }) };
}

/** A receipt has room for one short place. */
export async function flagReceipt(
  from: ReadContext,
  project: string,
  receipt: WriteReceipt,
  { text, type }: { text?: string; type?: MemoryType },
): Promise<WriteReceipt> {
  if (text === undefined || receipt.id === null) return receipt;
  const [first] = await findContradictedLines(from, project, { id: receipt.id, text, type });
  if (!first) return receipt;
  const file = first.file.length > 40 ? `…${first.file.slice(-39)}` : first.file;
  return { ...receipt, contradicts: `${file}:${first.line}` };
}

export function requirePersonalProject({ caller }: ReadContext, type: MemoryType = "fact"): string {
  if (servesCustomer(caller)) throw createUnsharedFault("A customer's memory");
  if (describesProject(type))
    throw coreFault("invalid_input", `type ${type} describes one project. Use the scope project.`);
  const [project] = listPersonalProjects(caller);
  const isForPerson =
    caller.kind === "person" ||
    [OWNER, LOCAL_AGENT].some(({ entityId }) => isOwnActor(caller, entityId));
  if (project && isForPerson) return project;
  throw coreFault(
    "scope_denied",
    "The scope me takes a person's key that is not held to some projects, or no key.",
  );
}

/** Whether a record is an end user's, or came from someone else's conversation, which may have been a customer's. */
export function isCustomers({ caller }: ReadContext, record: StoredRecord): boolean {
  if (record.body.endUser !== undefined) return true;
  const isOthers = (actor: string) =>
    !isOwnActor(caller, actor) && toPersonId(actor) !== OWNER.entityId;
  if (record.kind === "message") return isOthers(record.actor);
  const author = record.kind === "memory" ? record.body.witnesses[0] : record.provenance;
  return record.body.audience !== undefined && isOthers(author?.actor ?? "");
}
