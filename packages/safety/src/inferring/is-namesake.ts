import { type JsonField, selectArguments } from "../policy/fields.js";
import type { Policy, Rule } from "../policy/policy.js";

/**
 * Whether a call has none of the paths or commands that its entries confine. It is then taken for another tool of
 * that name, such as a server's `create_file` beside an editor's, and is inferred as an unlisted one would be.
 */
export const isNamesake = (policy: Policy, listed: readonly Rule[], fields: readonly JsonField[]) =>
  policy.definition.unlisted === "infer" &&
  listed.every(
    ({ effect, arguments: named }) =>
      effect !== "read" &&
      named.length > 0 &&
      named.every(
        ([name, { under, except, shell }]) =>
          (under ?? except ?? shell) && selectArguments(name, fields).length === 0,
      ),
  );
