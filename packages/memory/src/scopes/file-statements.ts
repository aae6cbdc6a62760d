import { DEFAULT_PROJECT, type Origin, servesCustomer } from "@keelson/core-contracts";
import { extractContentTerms } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { canConflict } from "../model/labels.js";
import type { FileLine, Item } from "../reading/item.js";
import { areRivals } from "../statements/compare-statements.js";
import { areAtOdds, areComparable, type ParsedClaim, readClaim } from "../text/contradiction.js";
import { readMarkdownBlocks } from "../text/markdown-blocks.js";
import { hasWords, splitSentences } from "../text/sentences.js";
import { cacheByFile, type FileText } from "./files.js";
import { TEAM_FILE } from "./scope.js";
import { findTeamFile, maskItems, readTeamLines } from "./team-memories.js";
import { loadTrustedIds } from "./team-trust.js";

/* Compares memories with what the team's file and the clients' instruction files, such as CLAUDE.md, say. */

interface FileSentence {
  readonly file: string;
  readonly line: number;
  readonly claim: ParsedClaim;
  /** For a line of the team's file. */
  readonly id?: string;
}

const MAX_CONTRADICTED = 3;
/** Instructions often open with a label, as in "**Important:** never force-push". */
const EMPHASIS = /^\W{0,3}(?:important|note|warning|critical|rule)\W{0,3}:|\*\*/gi;

const listClaims = (text: string) =>
  splitSentences(text.replace(EMPHASIS, ""))
    .filter((sentence) => hasWords(sentence.text))
    .map((sentence) => readClaim(sentence.text));

const readInstructionSentences = cacheByFile(({ name, text }): FileSentence[] =>
  readMarkdownBlocks(text).flatMap(({ text, line }) =>
    listClaims(text).map((claim) => ({ file: name, line, claim })),
  ),
);

const readTeamSentences = cacheByFile((file: FileText): FileSentence[] =>
  readTeamLines(file)
    .filter(({ type }) => canConflict(type))
    .flatMap(({ id, text, line }) =>
      listClaims(text).map((claim) => ({ file: TEAM_FILE, line, claim, id })),
    ),
);

function listInstructionFiles({ caller, files }: ReadContext, project: string) {
  const { workplace } = caller;
  const isHere = workplace && project === (workplace.project ?? DEFAULT_PROJECT);
  return (isHere && !servesCustomer(caller) && files?.readInstructions(workplace)) || [];
}

type Compared = Pick<Item, "id" | "text" | "type" | "rationale">;

/** What the files in a caller's workplace say. Each is read once, and parsed only if something is compared with it. */
export function openFileStatements(from: ReadContext, project: string) {
  const instructions = listInstructionFiles(from, project);
  const team = findTeamFile(from, project)?.file;
  let trusted: Promise<Set<string>> | undefined;

  async function toFileLine({ file, line, claim, id }: FileSentence): Promise<FileLine> {
    if (id) trusted ??= loadTrustedIds(from, project);
    const origin: Origin = id && (await trusted)?.has(id) ? "reviewed" : "external";
    return { file, line, text: claim.text, origin, ...(id && { id }) };
  }

  return {
    /** Finds the lines that a memory seems to contradict. */
    async findContradicted({ id, text, type = "fact" }: Compared): Promise<FileLine[]> {
      const sentences = [
        ...(team ? readTeamSentences(team) : []),
        ...instructions.flatMap(({ file }) =>
          file.name === TEAM_FILE ? [] : readInstructionSentences(file),
        ),
      ];
      const claims = canConflict(type) && sentences.length > 0 ? listClaims(text) : [];
      const found = sentences.filter(
        (one) => one.id !== id && claims.some((claim) => areContradictory(claim, one.claim)),
      );
      const places = new Map(found.map((one) => [`${one.file}:${one.line}`, one]));
      const lines = await Promise.all([...places.values()].map(toFileLine));
      const trustedFirst = lines.toSorted(
        (a, b) => Number(a.origin === "external") - Number(b.origin === "external"),
      );
      return maskItems(trustedFirst.slice(0, MAX_CONTRADICTED));
    },

    /** Whether the caller's client has given its model all that an item says. */
    isLoaded({ text, rationale = "" }: Compared): boolean {
      const sentences = instructions.flatMap(({ file, isLoaded }) =>
        isLoaded ? readInstructionSentences(file) : [],
      );
      const claims = sentences.length > 0 ? listClaims(`${text}\n${rationale}`) : [];
      return (
        claims.length > 0 &&
        claims.every((claim) => sentences.some((one) => isRestated(claim, one.claim)))
      );
    },
  };
}

export const findContradictedLines = (from: ReadContext, project: string, memory: Compared) =>
  openFileStatements(from, project).findContradicted(memory);

function areContradictory(one: ParsedClaim, other: ParsedClaim): boolean {
  let shared = 0;
  for (const [term, count] of one.terms)
    if (other.terms.has(term)) shared += Math.max(count, other.terms.get(term) ?? 0);
  if (areComparable(one, other, shared) && areAtOdds(one, other)) return true;
  const hasRivalWord = one.words.some(
    ({ family }) => family !== undefined && other.words.some((word) => word.family === family),
  );
  return (hasRivalWord || shared >= one.terms.size) && areRivals(one.text, other.text);
}

/** Whether a sentence asserts and denies the same words as a claim, and little else. When in doubt, the claim is repeated. */
function isRestated(claim: ParsedClaim, sentence: ParsedClaim): boolean {
  const { words, terms } = claim;
  const isSaid = ({ term, denied }: (typeof words)[number]) =>
    sentence.words.some((word) => word.term === term && word.denied === denied);
  if (words.length === 0 || !words.every(isSaid)) return false;
  const added = sentence.words.filter(({ term, denied }) => !denied && !terms.has(term));
  if (added.length > Math.max(words.length, 2) || areAtOdds(claim, sentence)) return false;
  // A claim leaves out the reason that follows "because".
  const [, reason = ""] = claim.text.split(/\b(?:because|since|so that|due to)\b(.*)/is);
  const said = extractContentTerms(sentence.text);
  return extractContentTerms(reason).every((term) => said.includes(term));
}
