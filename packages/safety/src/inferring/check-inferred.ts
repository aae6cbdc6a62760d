import { findFormattedCredentials } from "../admitting/credential-shapes.js";
import { findSecretFormat } from "../admitting/secret-files.js";
import { classifyField } from "../admitting/secret-names.js";
import { checkForCredentials } from "../judging/check-outgoing.js";
import type { PolicyFindings } from "../judging/examination.js";
import { findOddNames, type JsonField } from "../policy/fields.js";
import { listDecodings } from "../provenance/decodings.js";
import { parseLinkHost } from "../provenance/links.js";
import { splitIdentifier } from "../provenance/words.js";
import { ACTS, splitList } from "./acts.js";
import { INFERRED, splitToolName } from "./infer-rule.js";
import { createKnownValueTest } from "./known-values.js";
import { createUseLister, type InferredCall } from "./list-uses.js";
import { isPath, isRepositoryArgument } from "./value-shapes.js";

/**
 * Checks a call under its inferred rule: what it does must have been asked for, and its values must not have been planted.
 * The `commands` are left out of its fields, because the shell's rules trace their values.
 */
export function checkInferred(
  found: PolicyFindings,
  call: InferredCall,
  commands: readonly JsonField[],
): void {
  const { effect, act, basis, tool, fields } = call;
  found.inferred = { effect, act, basis };
  if (act) {
    const { requests, names, phrase } = ACTS[act];
    const own = splitToolName(tool).filter((word) => splitList(names).includes(word));
    found.requests.push({ rule: INFERRED, words: [...own, ...splitList(requests)], phrase });
  } else if (effect === "destructive") {
    const words = [...splitToolName(tool).slice(0, 1), ...splitList(ACTS.delete.requests)];
    found.requests.push({ rule: INFERRED, words });
  }

  // The tool's shell need not be this machine's, so a key in a command leaves too.
  for (const { path, text } of commands) {
    const [{ kind } = {}] = listDecodings(text).flatMap((one) => findFormattedCredentials(one));
    const about = { rule: INFERRED, argument: path[0], value: `[${kind} credential]` };
    if (kind) found.objections.push({ verdict: "deny", reason: "secret_leaving", ...about });
  }

  const listUses = createUseLister(call);
  const needsNoSource = createKnownValueTest(call);
  const claimed = new Set<string>();
  for (const field of joinOwners(fields)) {
    const argument = field.path[0] ?? "";
    for (const { value, ...inferred } of listUses(field, readField(found, call, field))) {
      const key = `${argument} ${inferred.use} ${value}`;
      if (claimed.has(key) || needsNoSource(value, inferred.use)) continue;
      claimed.add(key);
      const idOf = inferred.shape === "name" ? listNouns(tool, argument) : undefined;
      const claim = { verdict: "ask", rule: INFERRED, from: "not_external" } as const;
      found.claims.push({ argument, value, inferred, idOf, ...claim });
    }
  }
}

/** Checks a field for credentials, and returns its text in each decoding. */
function readField(found: PolicyFindings, { effect }: InferredCall, field: JsonField): string[] {
  const [argument = "", name = ""] = [field.path[0], field.path.at(-1)];
  const kind = classifyField(name, field.path.at(-2));
  const text = [...findOddNames(field), field.text].join(" ");
  // Signing in, or setting a password, is what such an argument is for. The user has to have given it.
  if (kind === "password" && field.text !== "" && findFormattedCredentials(text).length === 0) {
    const claim = { verdict: "ask", rule: INFERRED, from: ["user"], isSecret: true } as const;
    found.claims.push({ argument, value: field.text, ...claim });
    return [];
  }
  if (effect === "egress" && isPath(field) && findSecretFormat(field.text)) {
    const about = { rule: INFERRED, argument, value: field.text };
    found.objections.push({ verdict: "ask", reason: "secret_leaving", ...about });
  }
  if (effect !== "read" || parseLinkHost(field.text))
    found.outgoing.push({ rule: INFERRED, argument, text });
  const lead = `${kind === "cursor" ? "cursor" : name}: `;
  return checkForCredentials(found, INFERRED, argument, lead + text).map((reading) =>
    reading.startsWith(lead) ? reading.slice(lead.length) : reading,
  );
}

const listNouns = (tool: string, argument: string) =>
  [...splitToolName(tool), ...splitIdentifier(argument)].map((word) => word.replace(/s$/, ""));

/** A repository is often given in two arguments, `owner` and `repo`. Whose it is says where the call goes. */
function joinOwners(fields: readonly JsonField[]): JsonField[] {
  const owner = fields.find(({ path }) => /^(?:owner|org|namespace)$/i.test(path.join(".")));
  const repo = fields.find(({ path }) => isRepositoryArgument(path.join(".")));
  if (!owner || !repo || !/^[\w.-]+\/[\w.-]+$/.test(`${owner.text}/${repo.text}`))
    return [...fields];
  const joined = { ...repo, text: `${owner.text}/${repo.text}` };
  return [joined, ...fields.filter((field) => field !== owner && field !== repo)];
}
