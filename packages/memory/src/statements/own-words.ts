/* Tells what a person typed from what they pasted in, as far as the layout shows it. */

interface OwnLine {
  readonly text: string;
  /**
   * `rules` is the writer's own list of rules. `block` follows a line that ends in a colon, and may
   * be pasted. `after` comes later in such a message.
   */
  readonly place?: "rules" | "block" | "after";
}

const MAX_READ = 20_000;

const FENCE = /^\s*(?:```|~~~)/;
const QUOTED = /^\s*[>|⏺●⎿❯$]|^(?: {4}|\t)/;
/** From here on, the message is a mail, a document or markup. */
const DOCUMENT = /^\s*(?:(?:from|to|subject|sent):|#{1,6} |-{3,}\s*$|<\/?[a-z])|\bforwarded\b/i;
/** What follows is someone else's words. */
const INTRODUCES =
  /\b(?:says?|said|wrote|reads|received|translate|summari[sz]e|rewrite|proofread|feedback|comments?|e?-?mail(?! (?:address|is|me)|:)|message from|article|page|post|readme)\b[^.\n]{0,60}:|<\/[a-z]{1,40}>/i;
const OWN_LIST = /\b(?:things|notes|remember|in mind|about me)\b[^.]{0,40}:\s*$/i;
const OWN_RULES =
  /\b(?:rules?|conventions|preferences|from now on|going forward)\b[^.]{0,40}:\s*$/i;
const OTHERS = /\b(?:their|his|her|its|from (?!now on))/i;
const QUOTATION = /["“][^"“”]{40,}["”]?/g;

/** Returns the lines of a message that are not plainly pasted. */
export function selectOwnLines(message: string): OwnLine[] {
  const lines = message.slice(0, MAX_READ).split("\n");
  if (message.length > MAX_READ) lines.pop();
  const own: OwnLine[] = [];
  let isInFence = false;
  let place: OwnLine["place"];
  for (const [at, raw] of lines.entries()) {
    const line = raw.trimEnd();
    if (FENCE.test(line)) isInFence = !isInFence;
    if (isInFence || FENCE.test(line) || QUOTED.test(line)) continue;
    if (DOCUMENT.test(line)) break;
    if (!line && place && !lines[at - 1]?.trimEnd().endsWith(":")) place = "after";

    const intro = INTRODUCES.exec(line);
    // The colon keeps a sentence that is cut short from being taken as a statement.
    const typed = intro ? `${line.slice(0, intro.index)}:` : line;
    own.push({ text: typed.replace(QUOTATION, "█"), place });
    // Where the pasted text is marked, the writer's own words go on after it.
    const next = lines.slice(at + 1, at + 4).find((one) => one.trim()) ?? "";
    if (line.endsWith(":") && (FENCE.test(next) || QUOTED.test(next))) continue;
    if (intro) break;
    if (line.endsWith(":") && place !== "block") place = classifyList(line.slice(-200));
  }
  return own;
}

function classifyList(intro: string): OwnLine["place"] {
  if (OTHERS.test(intro)) return "block";
  return OWN_RULES.test(intro) ? "rules" : OWN_LIST.test(intro) ? undefined : "block";
}
