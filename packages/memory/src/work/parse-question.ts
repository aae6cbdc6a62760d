import {
  analyse,
  extractKeyTerms,
  readPeriods,
  splitWords,
  type TimePeriod,
} from "@keelson/retrieval";
import { listPurposes, type Purpose } from "./checks.js";

/** The parts of a record, by the words that ask for each. The first that a question has is what it asks for. */
const ASPECTS = {
  open: /\b(?:left (?:open|undone|over|to|hanging|incomplete|failing|broken|from|in|for)|(?:what|anything)(?:['’]s| is| was)? (?:still )?(?:left|open)\b(?! off)|leave (?:open|undone)|unfinished|uncommitted|remain(?:s|ed)?|(?:unresolved|incomplete|outstanding|pending|remaining)(?! (?!(?:work|tasks?|items?|steps?|things?|issues?|from|in|on|for|after|at|to|with|when|since|or|and|yesterday|today|last)\b))|loose ends?|to-?dos?|still (?:open|to|needs?|have|fail\w*|broken|red)|next steps?|what(?:['’]s| is| comes) next|open (?:tasks?|items?|work)|(?:\w+n['’]t|not|never)(?: \w+)? (?:get to|got to|get (?:a)?round|wrap\w*|finish\w*|done|complete\w*))\b/i,
  files: /\bfiles?\b/i,
  branch: /\b(?:which|what) (?:git )?branch/i,
  commits: /\b(?:commit(?:s|ted)?|pushed|checked in)\b/i,
  failures:
    /\b(?:fail\w*|brok\w+|break|red|green|errors?|errored|pass(?:ed|ing)?|wrong|again|fixed|(?:we|I|you|to) (?:fix|solve|repair|resolve)|(?:re)?solved|repaired)\b/i,
  commands: /\b(?:commands?|(?:did|have) \w+ run|ran)\b/i,
  edits: /\b(?:edit|modif|touch)\w*/i,
  changes: /\b(?:chang|updat|creat|delet|remov|renam|add|wr[io]t|rewr[io]t)\w*/i,
  summary:
    /\b(?:work(?:ed|ing)?|do|doing|done|up to|happen\w*|accomplish\w*|achiev\w+|progress|(?:leave|left) off|stop(?:ped)?|were we|was I|recap|summar\w+|history|catch me up|sessions?|ask\w*|request\w*|tasks?|implement\w*|ship\w*|land\w*|branch)\b/i,
};
export type Aspect = Exclude<keyof typeof ASPECTS, "edits">;

const CONVERSATION = "(?:coding |work |claude |codex )?(?:session|conversation|chat)";
const LAST = new RegExp(
  String.raw`\b(?:(?:last|previous|prior|latest|recent|earlier|preceding) ${CONVERSATION}\b|last time\b(?! (?:we|I|you|that|\S+ was))|(?:leave|left) off|where were we|catch me up|last work\w* on\W*$)`,
  "i",
);
const BEFORE_LAST = new RegExp(
  `${CONVERSATION} before (?:last|that|the last)|second[- ]to[- ]last`,
  "i",
);
const CURRENT = new RegExp(`\\b(?:this|current) ${CONVERSATION}`, "i");
const SEVERAL = new RegExp(`${CONVERSATION}s\\b|\\b(?:lately|recently|recent work)\\b`, "i");

const PAST =
  /\b(?:did|didn['’]t|was|were|been|had|got|went|made|ran|broke|wrote|last|latest|previous|recent(?:ly)?|lately|earlier|history|recap|so far|ha(?:ve|s) \w+|(?!need)\w{2,}ed)\b/i;
/** A question whose first verb is in the present asks how things are, as "how are errors handled?" does. */
const FIRST_VERB =
  /\b(?:(is|are|am|does|do|can|will|happens|gets?|\w+(?=['’]s\b)(?<=what|how|where|who))|did|was|were|ha(?:ve|s|d)|\w{2,}ed)\b/i;
/** In such a question, only these turn to the past, as in "what are the files that we changed?". */
const PAST_CLAUSE =
  /\b(?:did|was|were|been|last|latest|previous|recent(?:ly)?|lately|earlier|history|recap|so far|(?:we|I|you)(?:['’]ve| have| just)? (?:(?!need)\w{2,}ed|made|ran|broke|wrote|got)|that (?:fixed|failed|broke|passed))\b/i;
const OWN_DEED = /\bwhat (?:did|have|was|were) (?:we|I|you)\b/i;
const FIX = /\b(?:fix|solv|resolv|repair|green|again|work|pass)/i;
/** Such a question is about what was said or is the rule, which messages and memories answer. */
const ABOUT_WORDS =
  /\b(?:sa(?:y|id)|told|mention\w*|discuss\w*|talk\w*|decid\w+|decisions?|agree\w*|learn\w*|lessons?|want\w*|cho(?:o?se|sen)|prefer\w*|rules?|conventions?|polic(?:y|ies)|should|allowed|supposed|must)\b/i;

/** Words that shape a question about work, and do not say which work. */
const FRAME = `agent assistant claude codex gemini cursor anybody anyone anything someone something everything stuff thing please remind tell show list give know
  recall remember quick exactly actually end finally get got go went make made take need use involve affect part way reason purpose thought
  last latest previous prior recent recently lately earlier ago time day week far first before most one still yet back
  session conversation chat coding work project repo repository code codebase file branch git commit push command run ran task item todo step
  change edit modify modification touch update create delete remove rename add write wrote written fix fail failure pass broke broken break red green error wrong solve resolve repair
  open left leave unfinished finish complete incomplete outstanding pending remain loose next undone unresolved uncommitted
  do didn haven hasn wasn weren hash sha message standup tackle wrap source done happen accomplish achieve progress stop recap summary summarize summarise history catch ask request implement ship land`;

/** What a question asks of the records of work. */
export interface WorkQuestion {
  readonly aspect: Aspect;
  readonly conversation?: "last" | "before last" | "current" | "several";
  readonly period?: Pick<TimePeriod, "from" | "to">;
  /** Its words that could be a file's, a branch's or a commit's name. */
  readonly names: readonly string[];
  /** The checks that it names, such as the build. */
  readonly purposes: readonly Purpose[];
  /** It asks how something was put right, and not only what failed. */
  readonly asksForFix: boolean;
  /** The terms that say which work is meant. */
  readonly topic: readonly string[];
  /** It asks what was done, and not what was said or what holds. */
  readonly isAboutDeeds: boolean;
}

const MAX_LENGTH = 400;

/** Whether a word has the shape of a path, a branch with a prefix, or a commit's hash. */
export const isNameShaped = (word: string) =>
  /\w\/[\w.]|\w\/$|(?:^|\w\w)\.[a-z]\w*$|^(?=.*\d)[0-9a-f]{7,40}$/i.test(word);

/** Reads an English question about past work. Any other text gives nothing. */
export async function parseWorkQuestion(
  query: string,
  clock: { now: number; timeZone?: string },
): Promise<WorkQuestion | undefined> {
  if (query.length > MAX_LENGTH) return undefined;
  const words = query
    .split(/[\s`"“”(),;?!]+/)
    .map((word) => word.replace(/^(?:'|\.\/)|(?:['’]s?|[.:]+)$/g, ""));
  const shaped = words.filter(isNameShaped);
  const plain = shaped.reduce((text, name) => text.replace(name, " "), query);
  const found = (Object.keys(ASPECTS) as (keyof typeof ASPECTS)[]).find((aspect) =>
    ASPECTS[aspect].test(plain),
  );
  const conversation = findConversation(plain);
  if (!found && !conversation && shaped.length === 0 && !OWN_DEED.test(plain)) return undefined;

  const { periods, rest } = await readPeriods(plain, { ...clock, exact: true });
  const period = periods[0] && {
    from: Math.min(...periods.map(({ from }) => from)),
    to: Math.max(...periods.map(({ to }) => to)),
  };
  const isInPresent = FIRST_VERB.exec(plain)?.[1] !== undefined;
  const isPast =
    (isInPresent ? PAST_CLAUSE : PAST).test(plain) ||
    found === "open" ||
    period !== undefined ||
    (conversation !== undefined && !(isInPresent && conversation === "several"));
  const asksHow = isInPresent && /^\W*(?:how(?! many)|why|when)\b/i.test(plain);
  const isLookUp = shaped.length > 0 || (/\bcommits\b/i.test(plain) && !asksHow);
  if (!found && !conversation && !period && shaped.length === 0) return undefined;

  const aspect = found === "edits" ? "files" : (found ?? "summary");
  const isAboutChecks = aspect === "failures" || aspect === "commands" || aspect === "open";
  const purposes = isAboutChecks ? listPurposes(rest) : [];
  const subject = rest
    .split(" ")
    .filter((word) => !isAboutChecks || listPurposes(word).length === 0);
  const frame = new Set(analyse(FRAME));
  const topic = extractKeyTerms(subject.flatMap(splitWords).join(" ")).filter(
    (term) => !frame.has(term),
  );
  const namesPart = aspect === "files" || aspect === "commits" || aspect === "branch";
  if (!isPast && !isLookUp && !(namesPart && topic.length > 0 && !asksHow)) return undefined;
  return {
    aspect,
    asksForFix: FIX.test(plain),
    conversation,
    period,
    purposes,
    names: words.filter(
      (word, at) =>
        isNameShaped(word) ||
        /^[A-Z]{3}|^[A-Z]\w+file$|\w[-_]\w/.test(word) ||
        (word !== "" &&
          (/^(?:branch|on|to|into)$/i.test(words[at - 1] ?? "") || words[at + 1] === "branch")),
    ),
    topic,
    isAboutDeeds:
      (isPast || (aspect === "commits" && isLookUp && /\bcommits?\b/i.test(plain))) &&
      !ABOUT_WORDS.test(plain),
  };
}

function findConversation(text: string): WorkQuestion["conversation"] {
  if (BEFORE_LAST.test(text)) return "before last";
  if (LAST.test(text)) return "last";
  if (CURRENT.test(text)) return "current";
  return SEVERAL.test(text) ? "several" : undefined;
}
