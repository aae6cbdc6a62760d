import {
  isPersonalProject,
  listMaskableTexts,
  maskContent,
  type TextMask,
} from "@keelson/core-contracts";
import { splitPassages } from "../indexing/passages.js";
import { splitSentences } from "../text/sentences.js";
import { type Attribution, type Attributor, isConfiguration } from "./attribution.js";
import { type Criteria, createLabelTest, isWholeProject } from "./choose.js";
import {
  type CopiedPhrases,
  createCopyJudge,
  type KeptReason,
  type Original,
  reachesEveryEndUser,
} from "./copy-rules.js";
import type { PacedContext } from "./pacing.js";
import { createPersonMatcher } from "./person.js";
import {
  blackOut,
  createPhraseFinder,
  createPhraseMatcher,
  createTextFinder,
  type MaskSpan,
  type PhraseMatcher,
} from "./phrases.js";
import { isErasureRecord, type StoreScan, scanStore } from "./scan-store.js";
import { hasLabels, matchesFiling } from "./selection.js";

export interface MaskRequest extends Criteria {
  /** Words to black out of all that the choice covers, in which case nothing goes whole. */
  readonly text?: string;
}

/** What a redaction covers. */
export interface Covered {
  /** The records and streams that are chosen. */
  readonly ids: readonly string[];
  /** The end users of the chosen memories, sources and messages. */
  readonly endUsers: readonly string[];
  /** What they say, and so what may have been copied from them. */
  readonly copied: readonly CopiedPhrases[];
}

/** A record that stays, with words blacked out of it. */
export interface MaskedRecord {
  readonly item: Attribution;
  /** Each of its strings that changes, and the spans that go. */
  readonly spans: Map<string, MaskSpan[]>;
  /** False if the words are only in strings that cannot be masked, such as a status. */
  changes: boolean;
}

export const toMask =
  (spans: MaskedRecord["spans"]): TextMask =>
  (text) =>
    blackOut(text, spans.get(text) ?? []);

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

export interface PlanOptions extends Pick<StoreScan, "after" | "onDamaged"> {
  /** Is given each artifact and event that goes whole. */
  onErased?(item: Attribution): void;
}

/** Decides which words to black out of the records that stay. It changes nothing. */
export interface MaskPlanner {
  cover(covered: Covered): Promise<void>;
  /** The id by which something goes whole, its own or its stream's, if it does. */
  findErasedId(item: Pick<Attribution, "id" | "stream" | "project">): string | undefined;
  /** Reads the store, or what is new in it. It also notes what it leaves alone, such as another customer's equal sentence. */
  plan(options?: PlanOptions): Promise<MaskPlan>;
}

/** Finds spans to black out, each with the reason to leave it if there is one. */
type Detector = (item: Attribution, text: string) => (MaskSpan & { kept?: KeptReason })[];

/** Shorter ids, such as `42`, turn up in any text by chance. */
const MIN_TELLING_ID = 6;

export function createMaskPlanner(
  from: PacedContext,
  attributor: Attributor,
  request: MaskRequest,
): MaskPlanner {
  const { selection, text: words } = request;
  const isByLabel = createLabelTest(request);
  const erasedProject =
    isWholeProject(request) && words === undefined ? request.project : undefined;
  const [chosen, endUsers] = [new Set<string>(), new Set([selection.endUser])];
  const copies = createPhraseMatcher<Original>();
  const detectors = createDetectors(request, { chosen, endUsers, copies, isByLabel });
  let reachesEveryone = [words, request.person, erasedProject].some((one) => one !== undefined);

  const findErasedId: MaskPlanner["findErasedId"] = ({ id, stream = id, project }) => {
    if (words !== undefined) return undefined;
    if (chosen.has(stream)) return stream;
    return chosen.has(id) || project === erasedProject ? id : undefined;
  };

  /** Nothing can change in the run of an end user whose words are not being erased, so it is not read. */
  function isOthersRun(stream: string): boolean {
    const run = attributor.findRun(stream);
    if (reachesEveryone || run?.endUser === undefined || endUsers.has(run.endUser)) return false;
    return !chosen.has(stream) && !(hasLabels(selection) && matchesFiling(selection, run));
  }

  function planItem(
    item: Attribution,
    { masked, kept }: { masked: Map<string, MaskedRecord>; kept: Map<string, KeptRecord> },
  ) {
    const { id, stream = id, project, content } = item;
    const isRecalledHere = words !== undefined && isPersonalProject(project);
    const isElsewhere = project !== (request.project ?? project) && !isRecalledHere;
    const keep = (reason: KeptReason, excerpt: string) => {
      const key = item.kind === "run" ? stream : id;
      if (!kept.get(key)?.excerpt)
        kept.set(key, { item: withoutContent(item), reason, excerpt: excerpt.slice(0, 200) });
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
        const record = masked.get(id) ?? {
          item: withoutContent(item),
          spans: new Map(),
          changes: false,
        };
        masked.set(id, record);
        if (!record.spans.get(text)?.push({ start, end })) record.spans.set(text, [{ start, end }]);
        // The store refuses to mask this label, since it decides who may read the record.
        if (text === item.endUser) keep("end_user_id", text);
      }
    }
    const record = masked.get(id);
    if (record)
      record.changes ||=
        maskContent(item.findSchema(), content, toMask(record.spans)) !== undefined;
    if (isElsewhere && words === undefined && item.kind !== "other" && isByLabel(item))
      keep("other_project", (content as { text?: string }).text ?? "");
  }

  return {
    findErasedId,

    async cover({ ids, endUsers: more, copied }) {
      for (const id of ids) chosen.add(id);
      for (const endUser of more) endUsers.add(endUser);
      for (const { phrases, ...original } of copied) {
        reachesEveryone ||= reachesEveryEndUser(original);
        if (!request.person) endUsers.add(original.source.endUser);
        // The judge remembers where each phrase was said, so each has an object of its own.
        for (const phrase of phrases) copies.add(phrase, { ...original });
        await from.pace();
      }
    },

    async plan({ onErased, ...options } = {}) {
      const plan = { masked: new Map<string, MaskedRecord>(), kept: new Map<string, KeptRecord>() };
      // A later pass would otherwise go through the records of the pass before.
      const skipsErasureRecords = erasedProject !== undefined || options.after !== undefined;
      const items = scanStore(from, attributor, {
        ...options,
        project: erasedProject,
        isWanted: ({ id, stream, type }) =>
          !(skipsErasureRecords && isErasureRecord(type)) &&
          (chosen.has(id) || !isOthersRun(stream)),
      });
      for await (const item of items)
        if (findErasedId(item)) onErased?.(item);
        else if (erasedProject === undefined) planItem(item, plan);
      return plan;
    },
  };
}

/** An item to keep in memory, without its content or the stored record that its schema is found from. */
export const withoutContent = (item: Attribution): Attribution => ({
  ...item,
  content: undefined,
  findSchema: () => undefined,
});

/** What the planner has been told so far. */
interface Coverage {
  readonly chosen: ReadonlySet<string>;
  readonly endUsers: ReadonlySet<string | undefined>;
  readonly copies: PhraseMatcher<Original>;
  isByLabel(item: Attribution): boolean;
}

function createDetectors(
  { selection, person, text: words }: MaskRequest,
  { chosen, endUsers, copies, isByLabel }: Coverage,
): Detector[] {
  const mark = (spans: MaskSpan[], kept?: KeptReason) => spans.map((span) => ({ ...span, kept }));

  if (words !== undefined) {
    const find = createTextFinder(words);
    const isChosen = (item: Attribution) =>
      !hasLabels(selection) ||
      chosen.has(item.id) ||
      chosen.has(item.stream ?? "") ||
      isByLabel(item);
    return [(item, text) => mark(find(text), isChosen(item) ? undefined : "not_chosen")];
  }

  const judgeCopy = createCopyJudge();
  const detectors: Detector[] = [
    (item, text) =>
      copies.match(text).map(({ values, ...span }) => ({ ...span, kept: judgeCopy(item, values) })),
  ];

  if (person) {
    const { findName } = createPersonMatcher(person);
    const judgeMention = (item: Attribution): KeptReason | undefined => {
      // The Kit of whom another customer speaks need not be this one.
      if (item.endUser !== undefined && !endUsers.has(item.endUser)) return "someone_else";
      return matchesFiling(selection, item) ? undefined : "not_chosen";
    };
    detectors.push((item, text) => mark(findSentences(text, findName), judgeMention(item)));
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
