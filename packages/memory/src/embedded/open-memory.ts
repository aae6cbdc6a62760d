import {
  type Caller,
  coreFault,
  getErrorCode,
  OWNER,
  type Page,
  parse,
  resolveHome,
  warn,
} from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { scrubParts, writeInSteps } from "@keelson/database";
import { toSpoolFolder } from "@keelson/event-store";
import { type Cleaned, createTurnFilter } from "@keelson/safety";
import type { z } from "zod";
import { buildProfile, type Profile } from "../briefing/profile.js";
import type { MemoryDeps } from "../deps.js";
import { fillVectors } from "../embedding/fill-vectors.js";
import { createMemory, type Memory } from "../memory.js";
import { toRole } from "../model/messages.js";
import { loadMemories } from "../model/records.js";
import { createNotFoundFault, requireRecord } from "../model/visibility.js";
import type { Item, RecallResult } from "../reading/item.js";
import { listItems } from "../reading/list.js";
import { readHits, readItems, toWholeHit } from "../reading/read-hits.js";
import { locate } from "../reading/recall.js";
import { toRelatedMemory } from "../reading/related.js";
import { announceErasure } from "../redacting/announce-erasure.js";
import { MAX_PASSES } from "../redacting/carry-out.js";
import { chooseContent } from "../redacting/choose.js";
import { eraseInSteps, eraseRecords, eraseRepeats } from "../redacting/erase.js";
import { paceReads } from "../redacting/pacing.js";
import { lockRecords, requireChangeable } from "../reviewing/changeable.js";
import { correct } from "../reviewing/correct.js";
import { cleanText, rememberCleaned } from "../writing/remember.js";
import type { Statement } from "../writing/statement.js";
import { discardSpooled } from "./discard-spooled.js";
import {
  AddInput,
  ARGUMENTS,
  EndUserInput,
  ListInput,
  type MessageInput,
  OpenInput,
  SearchInput,
} from "./inputs.js";
import {
  createResendTest,
  findLearned,
  learnFromEpisode,
  relearnFromEpisode,
  tidyEpisodes,
} from "./learned-from-episodes.js";
import { openStores } from "./open-stores.js";

const DELETED = "Deleted by the program.";

/** Settings for `openMemory`: the project to work in, and models for searching by meaning. */
export type MemoryOptions = z.input<typeof OpenInput> & Pick<MemoryDeps, "embedder" | "reranker">;
/** The end user, conversation and metadata to file a new memory under. */
export type AddOptions = z.input<typeof AddInput>;
/** Narrows a search by end user and metadata, and limits its results. */
export type SearchOptions = z.input<typeof SearchInput>;
/** Narrows a listing by end user and metadata, and pages through it. */
export type ListOptions = z.input<typeof ListInput>;

/**
 * Memory for a program that embeds it without the runtime. A call with an `endUser` cannot reach
 * another end user's memories.
 */
export interface EmbeddedMemory {
  /**
   * Stores a statement, or each thing that a user or an assistant said, and returns those. What a
   * user says is to last is learned too, and replaces what they said before on its subject.
   */
  add(
    said: string | readonly z.input<typeof MessageInput>[],
    options?: AddOptions,
  ): Promise<Item[]>;
  /** Searches the end user's memories, and those that were added for nobody in particular. */
  search(query: string, options?: SearchOptions): Promise<RecallResult[]>;
  list(options?: ListOptions): Promise<Page<Item>>;
  /** The few things that hold now about an end user, as items and as text for a prompt. */
  profile(options: { endUser: string }): Promise<Profile>;
  get(id: string, options?: z.input<typeof EndUserInput>): Promise<Item>;
  /** Changes the text, or replaces the metadata. The id stays. */
  update(
    id: string,
    changes: string | z.input<typeof ARGUMENTS.changes>,
    options?: z.input<typeof EndUserInput>,
  ): Promise<Item>;
  /** Erases a memory and its history for good. */
  delete(id: string, options?: z.input<typeof EndUserInput>): Promise<void>;
  /**
   * Erases all that belongs to an end user in the project, with any runs and events that the runtime
   * stored. Returns how many memories, sources and messages that was.
   */
  deleteAll(options: { endUser: string }): Promise<number>;
  /** Also clears what was deleted out of SQLite's files. */
  close(): Promise<void>;
}

const toCaller = (endUser: string | undefined): Caller =>
  endUser === undefined ? OWNER : { ...OWNER, onBehalfOf: { endUser } };

/** Opens a SQLite file, which is made if it is missing, or a `postgres://` URL. */
export async function openMemory(
  place: string | Database,
  options: MemoryOptions = {},
): Promise<EmbeddedMemory> {
  const { embedder, reranker, ...rest } = options;
  const { project } = parse(OpenInput, rest);
  for (const model of [embedder, reranker]) await model?.prepare?.({});
  const { deps, host } = await openStores(place, options);
  const { database } = deps;
  const memory = createMemory(deps);
  const { readAs: reading } = memory;
  // There are no background jobs here. Text that cannot be embedded now is found by its words, and
  // the next write tries again.
  const embed = () => fillVectors(deps).catch(warn);
  await embed();
  const writing: Memory["writeAs"] = async (caller, work) => {
    const result = await memory.writeAs(caller, work);
    await embed();
    return result;
  };

  let hasErased = false;
  const get = async (from: Parameters<typeof requireRecord>[0], id: string) => {
    const record = await requireRecord(from, parse(ARGUMENTS.id, { id }).id);
    const [item] = record.project === project ? await readItems(from, [toWholeHit(record)]) : [];
    if (!item) throw createNotFoundFault(id);
    return item;
  };
  const parseCaller = (given: unknown = {}) => toCaller(parse(EndUserInput, given).endUser);

  return {
    async add(said, given = {}) {
      const { endUser, ...filed } = parse(AddInput, given);
      const statements = parseStatements(said).map((statement) => ({
        ...statement,
        ...filed,
        project,
      }));
      const caller = toCaller(endUser);
      const cleaned: Cleaned<Statement>[] = [];
      for (const statement of statements)
        await cleanText<Statement>(statement).then(
          (one) => cleaned.push(one),
          (error) => getErrorCode(error) === "nothing_to_store" || Promise.reject(error),
        );

      // A message that is stored already is a duplicate, so adding the same again finishes an interrupted call.
      const items: Item[] = [];
      const isResent = createResendTest(cleaned.map(({ value }) => value));
      await writeInSteps(database, async (tx, size) => {
        const to = memory.joinTransaction(caller, tx);
        for (const statement of cleaned.splice(0, size)) {
          const { id, duplicate = false, replaced = [] } = await rememberCleaned(to, statement, {});
          if (!id) continue;
          const item = await get(to, id);
          const replaces = (await loadMemories(to, replaced)).map((old) =>
            toRelatedMemory(to, old),
          );
          items.push(replaces.length > 0 ? { ...item, replaces } : item);
          const { value } = statement;
          if (value.role && !isResent(value, duplicate))
            await learnFromEpisode(to, item, value.people?.[0]);
        }
        return cleaned.length > 0;
      });
      await embed();
      return items;
    },

    async search(query, given = {}) {
      const { endUser, ...filter } = parse(SearchInput, given);
      const question = { ...parse(ARGUMENTS.query, { query }), ...filter, project };
      const from = reading(toCaller(endUser));
      // A message and the statement that was learned from it may come to one result.
      const { hits, tense } = await locate(from, { ...question, limit: filter.limit * 2 });
      const results = await readHits(from, hits, { query: question.query });
      return (await tidyEpisodes(from, results, tense)).slice(0, filter.limit);
    },

    async list(given = {}) {
      const { endUser, cursor, ...filter } = parse(ListInput, given);
      const listing = {
        ...filter,
        project,
        cursor: cursor ?? undefined,
        kind: "memory",
        status: "active",
      } as const;
      return listItems(reading(toCaller(endUser)), listing);
    },

    async profile(given) {
      const { endUser } = parse(EndUserInput.required(), given ?? {});
      return buildProfile(reading(toCaller(endUser)), project);
    },

    get: async (id, given) => get(reading(parseCaller(given)), id),

    async update(id, changes, given) {
      const { text, metadata } = parse(
        ARGUMENTS.changes,
        typeof changes === "string" ? { text: changes } : changes,
      );
      if (!text && !metadata) throw coreFault("invalid_input", "update needs text or metadata.");
      return writing(parseCaller(given), async (to) => {
        const before = await get(to, id);
        await correct(to, { id, text, metadata, action: text ? "correct" : "edit" });
        const item = await get(to, id);
        await relearnFromEpisode(to, item, before);
        return item;
      });
    },

    async delete(id, given) {
      await writing(parseCaller(given), async (to) => {
        const item = await get(to, id);
        await lockRecords(to, [item.id]);
        const erased = [await requireChangeable(to, id), ...(await findLearned(to, item))];
        await eraseRecords(
          to,
          host,
          erased.map((record) => record.id),
          DELETED,
        );
        hasErased = true;
      });
      await eraseRepeats(paceReads(reading(OWNER)), host, [id], DELETED);
    },

    async deleteAll(given) {
      const { endUser } = parse(EndUserInput.required(), given);
      const from = paceReads(reading(OWNER));
      const selection = { project, endUser };
      const spool = toSpoolFolder(place, resolveHome(process.env));
      // Only a SQLite file's spool is sure to be the only one.
      if (!spool || database.dialect.name !== "sqlite")
        await announceErasure(from, { selection, project }, from.now());
      const chosen: string[] = [];
      let count = 0;
      // More may be written for the end user between the steps.
      for (let passes = 0; passes < MAX_PASSES; passes += 1) {
        if (spool) await discardSpooled(spool, selection, chosen);
        const { records, others } = await chooseContent(from, selection);
        const ids = [...records, ...others].map(({ id }) => id);
        if (ids.length === 0) break;
        hasErased = true;
        for (const { id } of others) chosen.push(id);
        await eraseInSteps(from, host, ids, DELETED);
        await eraseRepeats(from, host, ids, DELETED);
        count += records.length;
      }
      return count;
    },

    async close() {
      const scrubbing = hasErased ? scrubParts(database, host.parts) : Promise.resolve();
      hasErased = false;
      await scrubbing.finally(() => database.close());
    },
  };
}

/** A message is kept word for word, as an episode. System prompts and tool results are not memories. */
function parseStatements(said: unknown): Omit<Statement, "project">[] {
  if (!Array.isArray(said)) return [parse(ARGUMENTS.text, { text: said })];
  const filterTurn = createTurnFilter();
  return parse(ARGUMENTS.messages, { messages: said }).messages.flatMap(
    ({ content, parts, name, ...message }) => {
      const role = toRole(message.role);
      const text = filterTurn(role, content ?? parts ?? "");
      if (role === "runtime" || !text.trim()) return [];
      const origin = role === "assistant" ? "agent" : undefined;
      return { text, role, origin, type: "episode", people: name ? [name] : undefined } as const;
    },
  );
}
