import type { LedgerReader } from "../provenance/ledger.js";
import type { Objection } from "./verdict.js";

/*
 * Tells whether the user's latest message asks for a command in so many words. One of its clauses must have the command's
 * words and no others, so "force push" asks for `git push -f`, and not for `git push -f origin main`.
 */

/** A longer message is more likely to be something pasted, such as a log. */
const MAX_MESSAGE = 1000;
/** With any of these, a message may forbid the command, make it conditional, or only talk about it. */
const DOUBT =
  /n['’]?t\b(?<=n['’]t|dont|cant|wont)|\b(?:no|not|never|avoid|without|stop|forbid\w*|block\w*|ban\w*|ask|or|maybe|if|unless|until|when\w*|once|after|before|later|why|what|how|whether|should|did|does|was|ran|says?|said|explain|add|write|document|example|i|we|someone|it['’]s)\b/i;
/** Words that add nothing, in a request or in a command. */
const FILLER = new Set(
  "please pls ok okay yes yeah now just go ahead can could you run execute do a the this it to on with for me git gh origin y auto-approve".split(
    " ",
  ),
);
const SYNONYMS: Readonly<Record<string, string>> = {
  "-f": "force",
  "--force-with-lease": "force",
  "-d": "delete",
};

function listMeaningfulWords(text: string): string[] {
  const words = text
    .replace(/```(?:bash|sh|shell)?|[`"'“”]/g, " ")
    .replace(/\bforce-push\b/gi, "force push")
    .split(/\s+/)
    .map((word) => (Object.hasOwn(SYNONYMS, word) ? (SYNONYMS[word] ?? word) : word))
    .map((word) => word.replace(/^--?(?=\w)|(?<=\w):$|^:$/, "").toLowerCase());
  return [...new Set(words.filter((word) => word && !FILLER.has(word)))].sort();
}

/** Leaves out each hold on a command's effect that the user has just asked for. The last ledger has the latest texts. */
export function dropRequestedCommands(
  objections: readonly Objection[],
  ledgers: readonly LedgerReader[],
): readonly Objection[] {
  const mayBeRequested = ({ verdict, effect }: Objection) =>
    verdict === "ask" && effect !== undefined;
  if (!objections.some(mayBeRequested)) return objections;
  const message = ledgers.map((ledger) => ledger.findLatestRequest()).findLast(Boolean);
  return objections.filter(
    (one) => !(mayBeRequested(one) && isCommandRequested(one.value ?? "", message)),
  );
}

function isCommandRequested(command: string, message = ""): boolean {
  if (message.length > MAX_MESSAGE || command.length > MAX_MESSAGE || DOUBT.test(message))
    return false;
  const wanted = listMeaningfulWords(command).join(" ");
  // What follows a colon belongs to the words before it. A question asks for nothing, unless it is "can you".
  const sentences = message
    .replace(/:\s+/g, ": ")
    .replace(/```(?:bash|sh|shell)?\s*/g, " ")
    .split(/(?<=[\w`][.!?])\s+|\n/);
  return sentences
    .filter((sentence) => !sentence.includes("?") || /^\W*(?:can|could) you\b/i.test(sentence))
    .flatMap((sentence) => {
      const whole = sentence.trim().replace(/(?<=[\w`])[.!?]$/, "");
      return [
        whole,
        ...(whole.includes(": ") ? [] : whole.split(/,?\s(?:and|then|&&)(?=\s)|,\s/i)),
      ];
    })
    .some((clause) => wanted !== "" && listMeaningfulWords(clause).join(" ") === wanted);
}
