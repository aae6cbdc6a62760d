import { buildTextSchema, ProjectField } from "@keelson/core-contracts";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { listSiblingProjects } from "../reading/earlier-projects.js";
import type { Item } from "../reading/item.js";
import { recallAcross } from "../reading/recall-repository.js";
import { markScopes } from "../scopes/mark-scopes.js";
import { gatherOtherScopes } from "../scopes/scope-sections.js";
import { listCurrentMemories } from "./current-memories.js";
import { type PackedText, packSections, QUOTED_AS_DATA } from "./pack.js";
import { formatItemLine } from "./quote.js";

export const ContextRequest = z.strictObject({
  query: buildTextSchema(10_000).describe("The task at hand."),
  project: ProjectField,
  maxTokens: z.int().min(200).max(16_000).default(1500).describe("The budget for the whole reply."),
});
export type ContextRequest = z.output<typeof ContextRequest>;

export const ContextPack = z.object({
  text: z.string(),
  leftOut: z.record(z.string(), z.int()).describe("How many did not fit, by kind."),
  tokens: z.int().describe("What this whole reply takes as JSON."),
});
export type ContextPack = z.infer<typeof ContextPack>;

/**
 * A lower bound for other vendors' tokenisers, which are not public and split English more finely
 * than OpenAI's.
 */
const BYTES_PER_TOKEN = 3.5;

/**
 * Gathers what is relevant to a task, within a token budget that covers the whole reply, framing
 * and ids included.
 */
export async function buildContextPack(
  from: ReadContext,
  { query, project, maxTokens }: ContextRequest,
): Promise<ContextPack> {
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
  const tokensOf = (packed: PackedText) => {
    const sent = JSON.stringify({ ...packed, tokens: maxTokens });
    return Math.max(countTokens(sent), Math.ceil(Buffer.byteLength(sent) / BYTES_PER_TOKEN));
  };

  const siblings = await listSiblingProjects(from, project);
  const projects = [project, ...siblings];
  const memories = await recallAcross(from, projects, { query, kind: "memory", limit: 30 });
  const evidence = (await recallAcross(from, projects, { query, limit: 30 })).filter(
    ({ kind }) => kind !== "memory",
  );
  const general = await listCurrentMemories(
    from,
    project,
    ["goal", "state", "preference"],
    10,
    siblings,
  );
  const { rules, personal, team } = await gatherOtherScopes(from, project, general.items, [
    "preference",
  ]);
  const own = await markScopes(from, project, general.items, { isBriefing: true });
  const background = [...own, ...rules, ...personal.items, ...team.items].filter(
    ({ id }) => !memories.some((memory) => memory.id === id),
  );

  const forms = (item: Item) =>
    [1200, 300, 100].map((length) => formatItemLine(item, length, query));
  const sections = [
    { heading: "Memories:", pluralName: "memories", entries: memories.map(forms) },
    { heading: "Passages and messages:", pluralName: "excerpts", entries: evidence.map(forms) },
    {
      heading: "Background:",
      pluralName: "background",
      entries: background.map(forms),
      more: general.more + personal.more + team.more,
    },
  ];
  const opening =
    memories.length + evidence.length > 0
      ? QUOTED_AS_DATA
      : `Nothing stored matches. ${QUOTED_AS_DATA}`;
  const packed = packSections(opening, sections, (candidate) => tokensOf(candidate) <= maxTokens);
  return { ...packed, tokens: tokensOf(packed) };
}
