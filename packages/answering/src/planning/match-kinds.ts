import { analyse } from "@keelson/retrieval";
import { AssistantMessage, UserMessage } from "@keelson/runs";
import type { EventKind } from "./plan.js";

const SYNONYMS = [
  "error fail failure wrong crash problem exception",
  "succeed success successful",
].map(analyse);
/** Parts of a built-in type's name that a question about something else could well have. */
const VAGUE = new Set(
  analyse(
    "core user application conversation operation transcript runtime internal event edge assistant",
  ),
);
const SAYING = /\b(?:sa(?:y|id)|ask(?:ed)?|tell|told|wr[io]te)\b/i;

export const analyseName = (name: string) => analyse(name.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
const expandSynonyms = (term: string) => SYNONYMS.find((group) => group.includes(term)) ?? [term];

/**
 * Finds the apps that a text names, the kinds of event whose names share the most words with it,
 * and the terms that name them.
 */
export function matchKinds(text: string, kinds: readonly EventKind[]) {
  const asked = new Set(analyse(text).flatMap(expandSynonyms));
  const apps = [...new Set(kinds.map(({ app }) => app))].filter((app) =>
    analyseName(app).every((term) => asked.has(term)),
  );
  const speaker = /\b(?:assistant|bot) (?:\w+ )?(?:sa|ask|tell|told|wr)/i.test(text)
    ? AssistantMessage
    : UserMessage;
  const isSaying = SAYING.test(text);

  const scored = kinds
    .filter(({ app }) => apps.length === 0 || apps.includes(app))
    .map((kind) => {
      const own = analyseName(kind.type).filter(
        (term) => !(kind.type.startsWith("core.") && VAGUE.has(term)),
      );
      return {
        kind,
        score:
          own.filter((term) => asked.has(term)).length +
          (isSaying && kind.type === speaker.type ? 9 : 0),
      };
    });
  const best = Math.max(1, ...scored.map(({ score }) => score));
  const chosen = scored.flatMap(({ kind, score }) => (score === best ? kind : []));
  const isOfMessages = isSaying && chosen.some(({ type }) => type === speaker.type);
  const terms = [
    ...apps,
    ...chosen.map(({ type }) => type),
    isOfMessages ? "customer bot ask write" : "",
  ]
    .flatMap(analyseName)
    .flatMap(expandSynonyms);
  return { apps, chosen, terms: new Set(terms), isOfMessages };
}
