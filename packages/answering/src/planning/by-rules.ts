import { UserMessage } from "@keelson/memory";
import { analyse, tellingTerms } from "@keelson/retrieval";
import type { Asking } from "../asking/asking.js";
import { speaksOfUser } from "../evidence/terms.js";
import { periodIn } from "./period.js";
import type { Kind, Plan } from "./plan.js";

/** They ask for events, and say nothing of which. */
const FRAMING = new Set(
  analyse(
    "event count total report log record app application occur newest oldest earliest activity history everything went going far per group break broken down type day hour",
  ),
);
const TROUBLE = new Set(analyse("error fail failure wrong crash problem exception"));
/** Parts of a built-in type's name that a question about something else could well have. */
const VAGUE = new Set(
  analyse("core user application conversation operation transcript runtime internal event edge"),
);

const termsIn = (name: string) => analyse(name.replace(/(?<=[a-z])(?=[A-Z])/g, " "));

function wantOf(question: string): Plan["want"] {
  if (/\bhow (?:many|often)\b|\bcount\b|\bnumber of\b/i.test(question)) return "count";
  if (/\b(?:last|latest|newest|most recent(?:ly)?|current(?:ly)?)\b/i.test(question))
    return "latest";
  return /\b(?:first|earliest|oldest)\b/i.test(question) ? "first" : "list";
}

/**
 * Reads a question's time, app and type, and whether it asks for a count or the latest. Every other
 * telling word must be in the events. `isAboutEvents` is false if it names nothing of the kind.
 */
export async function planByRules({ question, now, timeZone }: Asking, kinds: readonly Kind[]) {
  const { texts, ...period } = await periodIn(question, now, timeZone);
  const [grouping = "", name = ""] = /\b(?:by|per|for each) ([\w.]+)/i.exec(question) ?? [];
  const field = kinds
    .flatMap(({ fields }) => fields)
    .find((one) => one.toLowerCase() === name.toLowerCase());
  const groupBy = /^(?:app|type|day|hour|session)$/i.test(name)
    ? name.toLowerCase()
    : field && `data.${field}`;
  const text = [...texts, groupBy ? grouping : ""].reduce(
    (rest, part) => (part ? rest.replace(part, " ") : rest),
    question,
  );
  const asked = new Set(analyse(text));

  const apps = [...new Set(kinds.map(({ app }) => app))];
  const named = apps.filter((app) => termsIn(app).every((term) => asked.has(term)));
  const isTrouble = [...asked].some((term) => TROUBLE.has(term));
  const scored = kinds
    .filter(({ app }) => named.length === 0 || named.includes(app))
    .map((kind) => {
      const isBuiltIn = kind.type.startsWith("core.");
      const own = termsIn(kind.type).filter(
        (term) => !termsIn(kind.app).includes(term) && !(isBuiltIn && VAGUE.has(term)),
      );
      const said = own.filter((term) => asked.has(term) || (isTrouble && TROUBLE.has(term)));
      const isUsers = kind.type === UserMessage.type && speaksOfUser(question);
      return { ...kind, said, score: said.length + (isUsers ? 9 : 0) };
    });
  const best = Math.max(0, ...scored.map(({ score }) => score));
  const chosen = best === 0 ? [] : scored.filter(({ score }) => score === best);

  const understood = new Set([
    ...[...FRAMING, ...named.flatMap(termsIn)],
    ...chosen.flatMap(({ type, said, fields }) => [
      ...termsIn(type),
      ...fields.flatMap(termsIn),
      ...(said.some((term) => TROUBLE.has(term)) ? TROUBLE : []),
      ...(type === UserMessage.type ? analyse("customer ask write") : []),
    ]),
  ]);
  const telling = new Set(tellingTerms(text).filter((term) => !understood.has(term)));
  const rest = (text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).filter((word) =>
    analyse(word).some((term) => telling.has(term)),
  );
  const common = { ...period, words: rest.slice(0, 20).join(" ") || undefined };

  const targets =
    chosen.length > 0
      ? chosen.map(({ app, type }) => ({ app, type }))
      : named.map((app) => ({ app }));
  const plan: Plan = {
    want: groupBy ? "count" : wantOf(text),
    searches: targets.length > 0 ? targets.map((target) => ({ ...target, ...common })) : [common],
    groupBy,
  };
  return { plan, isAboutEvents: targets.length > 0 || /\b(?:events?|happened)\b/i.test(text) };
}
