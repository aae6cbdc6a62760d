import { SYSTEM_PROJECT, type TextMask } from "@keelson/core-contracts";
import type { TextRedaction } from "@keelson/database";
import type { Filing } from "@keelson/runs";
import { splitPassages } from "../indexing/passages.js";
import type { StoredRecord } from "../model/records.js";
import { splitSentences } from "../text/sentences.js";
import { blackOut, createPhraseFinder, type MaskSpan } from "./phrases.js";
import type { RecordSelection } from "./selection.js";

export interface CopiedPhrases {
  readonly record: StoredRecord;
  readonly phrases: readonly string[];
}

type SpanFinder = (text: string) => MaskSpan[];

const createMask =
  (finders: readonly SpanFinder[]): TextMask =>
  (text) =>
    blackOut(
      text,
      finders.flatMap((find) => find(text)),
    );

/** Decides what to black out of each record, and also builds one mask that covers all of it. */
export function buildMasks(
  copies: readonly CopiedPhrases[],
  request: RecordSelection & { text?: string },
) {
  const groups = new Map<string, { project: string; endUser?: string; phrases: string[][] }>();
  for (const {
    record: {
      project,
      body: { endUser },
    },
    phrases,
  } of copies) {
    const key = JSON.stringify([project, endUser]);
    const group = groups.get(key) ?? { project, endUser, phrases: [] };
    group.phrases.push([...phrases]);
    groups.set(key, group);
  }
  const copied = [...groups.values()].map((group) => ({
    ...group,
    find: createPhraseFinder(group.phrases.flat()),
  }));
  const asked = [
    ...(request.text
      ? [createPhraseFinder([request.text]), createSubstringFinder(request.text.trim())]
      : []),
    ...(request.person ? [widenToSentences(createPhraseFinder([request.person]))] : []),
  ];

  const selectMask: TextRedaction["selectMask"] = ({ id, project }, content) => {
    const filed = (content ?? {}) as Filing & { recallable?: boolean };
    const isAsked =
      project !== SYSTEM_PROJECT &&
      (request.project ?? project) === project &&
      (["conversation", "endUser"] as const).every(
        (label) => (request[label] ?? filed[label]) === filed[label],
      );
    // Two end users can say the same thing, so one's phrases are not masked in another's records. A
    // run's events name no end user, so they are always masked.
    const isUnfiled = id.startsWith("evt_") && !filed.recallable;
    const finders = copied
      .filter((group) => group.project === project)
      .filter(({ endUser }) => endUser === undefined || endUser === filed.endUser || isUnfiled)
      .map(({ find }) => find)
      .concat(isAsked ? asked : []);
    return finders.length > 0 ? createMask(finders) : undefined;
  };

  const projects =
    asked.length === 0
      ? copied.map(({ project }) => project)
      : request.project
        ? [request.project]
        : "all";
  const names = createPhraseFinder(
    [request.text, request.person].filter((name) => name !== undefined),
  );
  return {
    projects,
    selectMask,
    mask: createMask([names, ...copied.map(({ find }) => find)]),
  } as const;
}

/**
 * Widens a name's matches to each sentence that contains it, and each section whose heading does.
 */
const widenToSentences =
  (find: SpanFinder): SpanFinder =>
  (text) => {
    const found = find(text);
    if (found.length === 0) return [];
    const marked = blackOut(text, found);
    const isNamedIn = ({ start, end }: MaskSpan) =>
      marked.slice(start, end) !== text.slice(start, end);
    const sections = splitPassages(text).filter(({ headings }) =>
      headings.some((one) => find(one).length > 0),
    );
    return [...splitSentences(text).filter(isNamedIn), ...sections];
  };

/**
 * Matches inside words, because a user may give only part of a secret. A text under six characters
 * would match everywhere, and is ignored.
 */
function createSubstringFinder(part: string): SpanFinder {
  const pattern = new RegExp(part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  return (text) =>
    part.length < 6
      ? []
      : [...text.matchAll(pattern)].map(({ index }) => ({
          start: index,
          end: index + part.length,
        }));
}
