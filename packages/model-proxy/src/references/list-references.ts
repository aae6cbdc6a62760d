import type { Json } from "@keelson/inference";
import { isOwnItem, type ResponseItem } from "../protocols/response-items.js";

/* Finds the ids by which requests and replies name what a provider keeps, in any of the three protocols. */

/** An id of something that the provider keeps. */
export interface Reference {
  readonly id: string;
  readonly kind: "item" | "container" | "file";
  /**
   * `produced` by a reply, `attached` to a message or a result, or `offered` by the service: in its
   * tools or instructions, or as a source that a search cites.
   */
  readonly use: "produced" | "attached" | "offered";
}

/** Fields of free-form JSON, in which a `file_id` is only a word. */
const FREE_FORM = /^(input|arguments|parameters|(input_|output_)?schema|input_examples|metadata)$/;
/** What a reply's object repeats of its request. */
const ECHOED = /^(tools|instructions|prompt)$/;
/** These tell where a passage came from. Resent, they load nothing. */
const CITING = /^(annotations?|citations?|results)$/;

const isObject = (value: unknown): value is Json => typeof value === "object" && value !== null;

function toReferences(given: unknown, kind: Reference["kind"], use: Reference["use"]): Reference[] {
  return [given].flat().flatMap((one) => {
    const id = isObject(one) ? one.id : one;
    return typeof id === "string" && id !== "" ? { id, kind, use } : [];
  });
}

/** What one field of an object names. */
function readField(field: string, value: unknown, use: Reference["use"]): Reference[] {
  if (field === "file_id" || field === "file_ids") return toReferences(value, "file", use);
  if (field === "container" || field === "container_id")
    return toReferences(value, "container", use);
  return field === "audio" && isObject(value) ? toReferences(value, "item", use) : [];
}

/** The files, containers and audio that a request names. `listIdentifiedItems` has the items of Responses. */
export function listRequestReferences({
  tools,
  system,
  input,
  prompt,
  ...rest
}: Json): Reference[] {
  const found: Reference[] = [];
  function visit(value: unknown, around: Reference["use"]): void {
    if (Array.isArray(value)) for (const item of value) visit(item, around);
    if (!isObject(value) || Array.isArray(value)) return;
    const use = value.role === "system" || value.role === "developer" ? "offered" : around;
    for (const field of Object.keys(value)) {
      const inner = value[field];
      for (const reference of readField(field, inner, use)) found.push(reference);
      if (isObject(inner) && !FREE_FORM.test(field) && !CITING.test(field)) visit(inner, use);
    }
  }
  visit([tools, system], "offered");
  // A stored prompt's variables have the service's own names, so only their values are read.
  const variables = isObject(prompt) && isObject(prompt.variables) ? prompt.variables : {};
  visit([input, rest, Object.values(variables)], "attached");
  return found;
}

/** The items of a request to Responses that the provider may look up, each with the id that it would look up. */
export function listIdentifiedItems({ input }: Json): { item: ResponseItem; id: string }[] {
  const items: ResponseItem[] = Array.isArray(input) ? input : [];
  return items.flatMap((item) => {
    // A local shell's result has its call's id there.
    const own = item.type === "local_shell_call_output" || isOwnItem(item) ? undefined : item.id;
    const ids = item.type === "mcp_approval_response" ? [own, item.approval_request_id] : [own];
    return ids.flatMap((id) => (typeof id === "string" && id !== "" ? { item, id } : []));
  });
}

/** What a reply, or one event of a stream, has made or cited. */
export function listReplyReferences(reply: unknown): Reference[] {
  const found: Reference[] = [];
  function visit(value: unknown, isCited: boolean): void {
    if (!isObject(value)) return;
    const isMade =
      !isCited || value.type === "container_file_citation" || value.type === "file_path";
    for (const [field, inner] of Object.entries(value)) {
      if (FREE_FORM.test(field) || ECHOED.test(field)) continue;
      const named =
        (field === "item" || field === "output") && isObject(inner)
          ? toReferences([inner].flat().filter(isObject), "item", "produced")
          : readField(field, inner, isMade ? "produced" : "offered");
      for (const reference of named) found.push(reference);
      visit(inner, isCited || CITING.test(field));
    }
  }
  visit(reply, false);
  return found;
}

/** Whether an event's text can hold a reference, so that most events need not be searched. */
export const mayHoldReference = (data: string) =>
  /"(item|output|audio|file_id|container|container_id)"\s*:/.test(data);
