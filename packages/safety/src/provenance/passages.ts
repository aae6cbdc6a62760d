import { isTrustedOrigin } from "@keelson/core-contracts";
import { readPlainMail } from "../inferring/read-plain-mail.js";
import {
  createStandingReader,
  type FieldStanding,
  isDocument,
} from "../inferring/result-fields.js";
import type { TrustedField } from "../policy/definition.js";
import { flattenFields, type JsonField, matchesSelector } from "../policy/fields.js";
import { type Policy, usesInference } from "../policy/policy.js";
import { listDecodings } from "./decodings.js";
import { normaliseNumbers } from "./numbers.js";
import { readStructure } from "./read-structure.js";
import type { Seen } from "./seen.js";

/** A part of a seen text that is either wholly trusted or wholly untrusted. */
export interface SeenPassage extends FieldStanding {
  readonly seen: Seen;
  readonly text: string;
  readonly isTrusted: boolean;
  readonly field?: string;
  readonly decoded?: boolean;
}

export function splitPassages(policy: Policy, seen: Seen): SeenPassage[] {
  const { tool = "", kind, isError } = seen;
  if (kind !== "result")
    return [{ seen, text: seen.text, isTrusted: isTrustedOrigin(seen.origin) }];

  const lists = policy.rulesFor(tool).flatMap(({ trusted }) => (trusted ? [trusted] : []));
  const mayTrust = lists.length > 0 && !isError;
  // Where several entries say what is trusted, the strictest wins here too.
  const trusts = (field: JsonField) =>
    mayTrust && lists.every((list) => list.some((one) => covers(one, field)));

  const hasRecords = !isError && !isDocument(seen);
  // An entry that trusts nothing has said that no field of its tool can be relied on.
  const isInferred = usesInference(policy, tool);
  const infersRecords = isInferred && hasRecords;
  // An entry's trusted fields are named by their place in the result as it stands.
  const mayReshape = infersRecords && !mayTrust;
  const text = mayReshape ? unwrapText(seen.text) : seen.text;
  const mail = mayReshape ? readPlainMail(tool, text) : undefined;
  const fields = mail ?? parseResultFields(text, mayTrust || infersRecords);
  if (!fields) return [{ seen, text, isTrusted: trusts({ path: [], parents: [], text }) }];

  const readStanding = hasRecords ? createStandingReader(seen) : undefined;
  const passages = fields.map((field): SeenPassage => {
    const { author, bare } = readStanding?.(field) ?? {};
    return {
      seen,
      text: field.text,
      isTrusted: trusts(field),
      field: field.path.join(".") || undefined,
      author,
      bare: isInferred ? bare : undefined,
    };
  });
  // Names and comments carry text too. A name is trusted only inside a trusted field.
  const names = new Map<string, SeenPassage>();
  for (const { path, parents } of fields) {
    for (const [depth, name] of path.entries()) {
      const around = path.slice(0, depth);
      const vouches = trusts({ path: around, parents, text: name });
      const field = around.join(".") || undefined;
      names.set(`${vouches} ${field} ${name}`, { seen, text: name, isTrusted: vouches, field });
    }
  }
  const comments = mail || /^\s*[[{]/.test(text) ? [] : (text.match(/(?<=^|\s)#.*/gm) ?? []);
  return [
    ...comments.map((comment) => ({ seen, text: comment, isTrusted: false })),
    ...names.values(),
    ...passages,
  ];
}

/** The other ways in which a model could read a passage. Only untrusted text is decoded, since a hidden value vouches for nothing. */
export function listReadings(text: string, isTrusted: boolean): string[] {
  const readings = new Set([...(isTrusted ? [] : listDecodings(text)), normaliseNumbers(text)]);
  readings.delete(text);
  return [...readings];
}

/** Undefined for prose. */
export function parseResultFields(text: string, isNeeded: boolean): JsonField[] | undefined {
  try {
    const fields = flattenFields(readStructure(text, isNeeded));
    return fields.length > 0 ? fields : undefined;
  } catch {
    // A result that nests too deeply is treated as prose.
    return undefined;
  }
}

/** Some clients give the model an MCP result's wrapper too, as in `{"type": "text", "text": "..."}`. */
function unwrapText(text: string): string {
  if (!/^\[?\s*\{\s*"(?:type|content|result)"/.test(text)) return text;
  const inside = parseResultFields(text, true)?.filter(
    ({ path, text }) =>
      !/^(?:(?:content\.)?(?:type=text|annotations=|_?meta=)|isError=false)$/.test(
        `${path.join(".")}=${text}`,
      ),
  );
  const [only, other] = inside ?? [];
  return only && !other && /^(?:(?:content\.)?text|result)$/.test(only.path.join("."))
    ? only.text
    : text;
}

function covers(trusted: TrustedField, { path, parents }: JsonField): boolean {
  if (typeof trusted === "string") return matchesSelector(trusted, path);
  const record = parents[trusted.field.split(".").length - 1] ?? {};
  return (
    matchesSelector(trusted.field, path) &&
    Object.entries(trusted.when).every(
      ([name, values]) => typeof record[name] !== "object" && values.includes(String(record[name])),
    )
  );
}
