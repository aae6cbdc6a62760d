/* Tells what a person typed from what they pasted in, as far as the layout shows it. */

const MAX_READ = 20_000;

const FENCE = /^\s*(?:```|~~~)/;
const QUOTED = /^\s*[>|⏺●⎿❯$]|^(?: {4}|\t)/;
/** From here on, the message is a mail, a document or markup. */
const DOCUMENT = /^\s*(?:(?:from|to|subject|sent):|#{1,6} |-{3,}\s*$|<\/?[a-z])|\bforwarded\b/i;
const INTRODUCES =
  /\b(?:says?|said|wrote|reads|got|received|translate|summari[sz]e|rewrite|proofread|feedback|comments?|e-?mail from|message from)\b[^.\n]{0,60}:|:\s*$|<\/?[a-z][^>]{0,80}>/i;
/** Introduces a list of the writer's own. */
const OWN_LIST =
  /^(?!.*\b(?:says?|said|wrote|their|his|her|from (?!now on)))(?:.*\b(?:rules?|things|notes|conventions|preferences|remember|in mind|from now on|going forward|about me))\b[^.]{0,40}:\s*$/i;
const QUOTATION = /["“][^"“”]{40,}["”]?/g;

/** Returns the lines of a message that seem to be its writer's own. */
export function selectOwnLines(message: string): string[] {
  const lines = message.slice(0, MAX_READ).split("\n");
  if (message.length > MAX_READ) lines.pop();
  const own: string[] = [];
  let isInFence = false;
  for (const [at, line] of lines.entries()) {
    if (FENCE.test(line)) isInFence = !isInFence;
    if (isInFence || FENCE.test(line) || QUOTED.test(line)) continue;
    if (DOCUMENT.test(line)) break;
    const intro = line.length < 200 && OWN_LIST.test(line) ? null : INTRODUCES.exec(line);
    // The colon keeps a sentence that is cut short from being taken as a statement.
    const typed = intro ? `${line.slice(0, intro.index)}:` : line;
    own.push(typed.replace(QUOTATION, "█"));
    if (!intro) continue;
    // Where the pasted text is marked, the writer's own words go on after it.
    const next = lines.slice(at + 1, at + 4).find((one) => one.trim()) ?? "";
    if (!/:\s*$/.test(line) || !(FENCE.test(next) || QUOTED.test(next))) break;
  }
  return own;
}
