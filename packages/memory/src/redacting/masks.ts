import { type Mask, SYSTEM_PROJECT } from "@keelson/core-contracts/internal";
import type { Strike } from "@keelson/database/internal";
import type { Filing } from "@keelson/runs";
import { passagesOf } from "../indexing/passages.js";
import type { Stored } from "../model/records.js";
import { sentencesOf } from "../text/sentences.js";
import { blackOut, phraseFinder, type Span } from "./phrases.js";
import type { Selection } from "./selection.js";

export interface Copied {
  readonly record: Stored;
  readonly phrases: readonly string[];
}

type Finder = (text: string) => Span[];

const masking =
  (finders: readonly Finder[]): Mask =>
  (text) =>
    blackOut(
      text,
      finders.flatMap((find) => find(text)),
    );

/** What to black out of which records, and one mask for all of it. */
export function masksFor(copies: readonly Copied[], request: Selection & { text?: string }) {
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
    find: phraseFinder(group.phrases.flat()),
  }));
  const asked = [
    ...(request.text ? [phraseFinder([request.text]), insideWords(request.text.trim())] : []),
    ...(request.person ? [sentencesWith(phraseFinder([request.person]))] : []),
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
    return finders.length > 0 ? masking(finders) : undefined;
  };

  const projects =
    asked.length === 0
      ? copied.map(({ project }) => project)
      : request.project
        ? [request.project]
        : "all";
  const names = phraseFinder([request.text, request.person].filter((name) => name !== undefined));
  return { projects, maskFor, mask: masking([names, ...copied.map(({ find }) => find)]) } as const;
}

/** Each sentence that has the name, and all that stands under a heading with it. */
const sentencesWith =
  (find: Finder): Finder =>
  (text) => {
    const found = find(text);
    if (found.length === 0) return [];
    const marked = blackOut(text, found);
    const isNamedIn = ({ start, end }: Span) => marked.slice(start, end) !== text.slice(start, end);
    const sections = passagesOf(text).filter(({ headings }) =>
      headings.some((one) => find(one).length > 0),
    );
    return [...sentencesOf(text).filter(isNamedIn), ...sections];
  };

/** Someone who erases a secret may give only a part of it. A short text would be found everywhere. */
function insideWords(part: string): Finder {
  const pattern = new RegExp(part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  return (text) =>
    part.length < 6
      ? []
      : [...text.matchAll(pattern)].map(({ index }) => ({
          start: index,
          end: index + part.length,
        }));
}
