import { listMaskableTexts } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { splitPassages } from "../indexing/passages.js";
import { splitSentences } from "../text/sentences.js";
import { type Attribution, isConfiguration, scanStore } from "./attribution.js";
import type { Choice } from "./choose.js";
import { type CopiedPhrase, createCopyJudge, type KeptReason } from "./copy-rules.js";
import {
  blackOut,
  createPhraseFinder,
  createPhraseMatcher,
  createTextFinder,
  type MaskSpan,
} from "./phrases.js";
import { hasLabels, matchesFiling } from "./selection.js";

export interface MaskRequest {
  readonly choice: Choice;
  /** The records and streams that go whole. */
  readonly erased: ReadonlySet<string>;
  /** What the erased records say, and so what may have been copied from them. */
  readonly phrases?: readonly CopiedPhrase[];
  /** Words to black out of all that the choice covers. */
  readonly text?: string;
  /** Is given each record that goes whole. */
  onErased?(item: Attribution): void;
}

/** A record that stays, with words blacked out of it. */
export interface MaskedRecord {
  readonly item: Attribution;
  /** Each of its strings that changes, and the spans that go. */
  readonly spans: Map<string, MaskSpan[]>;
}

/** A record that has the chosen labels or words, and stays as it is. */
export interface KeptRecord {
  readonly item: Attribution;
  readonly reason: KeptReason;
  /** The text from where it matches. */
  readonly excerpt: string;
}

export interface MaskPlan {
  readonly masked: ReadonlyMap<string, MaskedRecord>;
  /** A run is here once, under its own id. */
  readonly kept: ReadonlyMap<string, KeptRecord>;
}

/** Finds spans to black out, each with the reason to leave it if there is one. */
type Detector = (item: Attribution, text: string) => (MaskSpan & { kept?: KeptReason })[];

/** Shorter ids, such as `42`, turn up in any text by chance. */
const MIN_TELLING_ID = 6;

/**
 * Reads the whole store, and decides which words to black out of the records that stay. It changes
 * nothing. It also notes what it leaves alone, such as another customer's equal sentence.
 */
export async function planMasks(from: ReadContext, request: MaskRequest): Promise<MaskPlan> {
  const { choice, erased, onErased } = request;
  const detectors = createDetectors(request);
  const masked = new Map<string, MaskedRecord>();
  const kept = new Map<string, KeptRecord>();

  for await (const item of scanStore(from, choice.attributor)) {
    const { id, stream = id, project, content } = item;
    const isErasedProject = choice.isWholeProject && project === choice.project;
    if (erased.has(id) || erased.has(stream) || (isErasedProject && request.text === undefined)) {
      onErased?.(item);
      continue;
    }
    const isElsewhere = project !== (choice.project ?? project);
    const brief = { ...item, content: undefined };
    const keep = (reason: KeptReason, excerpt: string) => {
      const key = item.kind === "run" ? stream : id;
      if (!kept.get(key)?.excerpt)
        kept.set(key, { item: brief, reason, excerpt: excerpt.slice(0, 200) });
    };

    for (const text of listMaskableTexts(content)) {
      for (const { start, end, kept: given } of detectors.flatMap((detect) => detect(item, text))) {
        const reason = isConfiguration(item)
          ? "configuration"
          : (given ?? (isElsewhere ? "other_project" : undefined));
        if (reason) {
          keep(reason, text.slice(start, end + 200));
          continue;
        }
        const record = masked.get(id) ?? { item: brief, spans: new Map<string, MaskSpan[]>() };
        masked.set(id, record);
        if (!record.spans.get(text)?.push({ start, end })) record.spans.set(text, [{ start, end }]);
        // The store refuses to mask this label, since it decides who may read the record.
        if (text === item.endUser) keep("end_user_id", text);
      }
    }
    if (
      isElsewhere &&
      request.text === undefined &&
      item.kind !== "other" &&
      choice.hasLabels(item)
    )
      keep("other_project", (content as { text?: string }).text ?? "");
  }
  return { masked, kept };
}

function createDetectors({ choice, phrases = [], text: words }: MaskRequest): Detector[] {
  const { selection, person, records, others } = choice;
  const mark = (spans: MaskSpan[], kept?: KeptReason) => spans.map((span) => ({ ...span, kept }));

  if (words !== undefined) {
    const find = createTextFinder(words);
    const chosen = new Set([...records, ...others].map(({ id }) => id));
    const isChosen = (item: Attribution) =>
      !hasLabels(selection) ||
      chosen.has(item.id) ||
      chosen.has(item.stream ?? "") ||
      choice.hasLabels(item);
    return [(item, text) => mark(find(text), isChosen(item) ? undefined : "not_chosen")];
  }

  const match = createPhraseMatcher(phrases.map(({ phrase, ...original }) => [phrase, original]));
  const judgeCopy = createCopyJudge();
  const detectors: Detector[] = [
    (item, text) =>
      match(text).map(({ values, ...span }) => ({ ...span, kept: judgeCopy(item, values) })),
  ];

  if (person) {
    const ownEndUsers = new Set([selection.endUser, ...records.map(({ body }) => body.endUser)]);
    const judgeMention = (item: Attribution): KeptReason | undefined => {
      // The Kit of whom another customer speaks need not be this one.
      if (item.endUser !== undefined && !ownEndUsers.has(item.endUser)) return "someone_else";
      return matchesFiling(selection, item) ? undefined : "not_chosen";
    };
    detectors.push((item, text) => mark(findSentences(text, person.findName), judgeMention(item)));
  } else if (
    selection.endUser &&
    selection.endUser.length >= MIN_TELLING_ID &&
    !selection.conversation
  ) {
    const find = createPhraseFinder([selection.endUser]);
    detectors.push((_, text) => mark(find(text), "not_chosen"));
  }
  return detectors;
}

/** Finds each sentence that has a name in it, and each section whose heading does. */
function findSentences(text: string, findName: (text: string) => MaskSpan[]): MaskSpan[] {
  const found = findName(text);
  if (found.length === 0) return [];
  const marked = blackOut(text, found);
  const isNamedIn = ({ start, end }: MaskSpan) =>
    marked.slice(start, end) !== text.slice(start, end);
  const sections = splitPassages(text).filter(({ headings }) =>
    headings.some((one) => findName(one).length > 0),
  );
  return [...splitSentences(text).filter(isNamedIn), ...sections];
}
