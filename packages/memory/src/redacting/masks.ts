import { type Mask, SYSTEM_PROJECT } from "@keelson/core-contracts/internal";
import type { Strike } from "@keelson/database/internal";
import { splitPassages } from "../indexing/passages.js";
import type { Filing } from "../model/labels.js";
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
  (finders: readonly SpanFinder[]): Mask =>
  (text) =>
    blackOut(
      text,
      finders.flatMap((find) => find(text)),
    );

/** What to black out of which records, and one mask for all of it. */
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

  const maskFor: Strike["maskFor"] = ({ id, project }, content) => {
    const filed = (content ?? {}) as Filing & { recallable?: boolean };
    const isAsked =
      project !== SYSTEM_PROJECT &&
      (request.project ?? project) === project &&
      (["conversation", "endUser"] as const).every(
        (label) => (request[label] ?? filed[label]) === filed[label],
      );
    // Two customers can say the same thing. A run's events do not say whose they are.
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
    maskFor,
    mask: createMask([names, ...copied.map(({ find }) => find)]),
  } as const;
}

/** Each sentence that has the name, and all that stands under a heading with it. */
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

/** Someone who erases a secret may give only a part of it. A short text would be found everywhere. */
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
