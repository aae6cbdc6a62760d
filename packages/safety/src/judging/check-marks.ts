import { basename } from "node:path";
import { findOwnCredentials, unescapeBreaks } from "../admitting/find-credentials.js";
import { readKnownSecrets } from "../admitting/known-secrets.js";
import { MARK_ADVICE, MARKS } from "../admitting/mark.js";
import { replaceWithMarks } from "../admitting/redact-credentials.js";
import { findSecretSource } from "../admitting/secret-files.js";
import { resolvePath } from "../paths/paths.js";
import type { JsonField } from "../policy/fields.js";
import type { Rule } from "../policy/policy.js";
import type { LedgerReader } from "../provenance/ledger.js";
import type { CallSituation } from "../situation.js";
import type { MarkClaim, PolicyFindings } from "./examination.js";
import type { Objection } from "./verdict.js";
import { listWrites, type Write } from "./writes.js";

/*
 * A model that has read a file with its secrets hidden may write it back, marks and all. No policy can allow that.
 * It may still write about marks, so each one is judged by the file that it goes to and by where it stands.
 */

/** Files in which a line such as `password: [a mark]` is most likely an example. */
const PROSE_OR_TEST =
  /\.(?:mdx?|rst|txt|adoc|snap)$|(?:^|[/._-])(?:tests?|specs?|__tests__|fixtures)[/._-]/i;
const COMMENT = /^[\s+]*(?:\/\/ |#|\/?\*|-- |<!--)/;
/** A made-up secret, which every rule would find. */
const PROBE = "q7Zr8Lw0Xb7Tn2Vy5Kd9Hs1M";
const MAX_MARKS = 1000;

interface Mark {
  /** The last word before it on its line, by which it is matched with the value that it stood for. */
  readonly lead: string;
  readonly isPassword: boolean;
  readonly before: string;
  readonly after: string;
}

/** Objects to a call that would write a mark where a secret is, or where one belongs. */
export function checkMarks(
  found: PolicyFindings,
  tool: string,
  rules: readonly Rule[],
  fields: readonly JsonField[],
  situation: CallSituation,
): void {
  if (rules.length > 0 && rules.every(({ effect }) => effect === "read")) return;
  if (!fields.some(({ text }) => text.search(MARKS) !== -1)) return;

  for (const write of listWrites(tool, rules, fields, situation)) {
    const marks = listMarks(write.text);
    if (marks.length === 0) continue;
    const { argument } = write;
    const onDisk = write.paths.flatMap((path) => readMarksOnDisk(path, situation) ?? []);
    const fresh = marks.filter(({ lead }) => !onDisk.some(({ written }) => written.has(lead)));
    const overwrites = onDisk.some(
      ({ hidden }) =>
        marks.some(({ lead }) => hidden.has(lead)) ||
        (write.replacesFile && hidden.size > 0 && fresh.length > 0),
    );
    if (overwrites || fresh.some((mark) => standsForValue(mark, write))) {
      found.objections.push(toObjection(argument));
      return;
    }
    const files = write.paths.map((path) => basename(path));
    for (const mark of fresh.filter(({ lead }) => lead))
      found.marks.push({
        argument,
        lead: mark.lead,
        files: mayBeExample(mark, write) ? files : undefined,
      });
  }
}

/** Objects to marks that the model has copied from a result. That needs no disk, so it also holds at the gateway. */
export function checkCopiedMarks(claims: readonly MarkClaim[], ledgers: readonly LedgerReader[]) {
  if (claims.length === 0) return [];
  const results = ledgers
    .flatMap((ledger) => ledger.listRedacted())
    .map(({ text, arguments: call = "" }) => ({ call, leads: listLeads(text) }));
  const copied = claims.find(({ lead, files }) =>
    results.some(
      ({ call, leads }) => leads.has(lead) && (files?.some((name) => call.includes(name)) ?? true),
    ),
  );
  return copied ? [toObjection(copied.argument)] : [];
}

const toObjection = (argument: string): Objection => ({
  verdict: "deny",
  reason: "mark_written",
  argument,
  detail: `the mark only stands for a real value that was hidden from you. ${MARK_ADVICE}`,
});

function listMarks(given: string): Mark[] {
  const text = unescapeBreaks(given);
  return [...text.matchAll(MARKS)].slice(0, MAX_MARKS).map(({ 0: mark, index }) => {
    const before =
      text
        .slice(Math.max(index - 200, 0), index)
        .split("\n")
        .at(-1) ?? "";
    const after = text.slice(index + mark.length, index + mark.length + 100).split("\n")[0] ?? "";
    const lead = before.match(/[A-Za-z_]\w*/g)?.at(-1) ?? "";
    return { lead, before, after, isPassword: mark.includes(" password ") };
  });
}

const listLeads = (text: string) => new Set(listMarks(text).map(({ lead }) => lead));

/** The leads of the marks that a file really has, and of those that a model would be shown in place of its secrets. */
function readMarksOnDisk(path: string, situation: CallSituation) {
  const text = situation.files?.readText?.(resolvePath(path, situation)[0] ?? path);
  if (text === undefined) return undefined;
  const plain = text.replace(MARKS, "[redacted]");
  const source = findSecretSource({ path });
  const spans = findOwnCredentials(plain, { source, known: readKnownSecrets(source, situation) });
  return { written: listLeads(text), hidden: listLeads(replaceWithMarks(plain, spans).text) };
}

const mayBeExample = ({ before }: Mark, { paths }: Write) =>
  COMMENT.test(before) ||
  (paths.length > 0 &&
    paths.every((path) => PROSE_OR_TEST.test(path.split("/").slice(-3).join("/"))));

/** Whether a mark stands where a secret would, and not in a sentence about marks. */
function standsForValue(mark: Mark, write: Write): boolean {
  if (findSecretSource({ paths: write.paths })) return !COMMENT.test(mark.before);
  if (mayBeExample(mark, write)) return false;
  const { before, after, isPassword } = mark;
  // A vendor's key is found under any name, or none.
  const isWholeValue =
    /^\W*$/.test(after) && /^[\s+]*(?:-? ?["']?[\w.-]+["']?(?:=|: )["']?)?$/.test(before);
  if (isWholeValue && (!isPassword || before.trim() === "")) return true;
  return findOwnCredentials(before + PROBE + after).some(
    ({ start, end }) => start <= before.length && end > before.length,
  );
}
