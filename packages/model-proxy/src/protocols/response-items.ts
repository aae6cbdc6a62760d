import { randomUUID } from "node:crypto";
import type { ToolCall } from "@keelson/core-contracts";
import { type Json, readJson, writeJson } from "@keelson/inference";
import { z } from "zod";
import { extractText, toFreeTextArguments } from "./protocol.js";

/* Converts the items of OpenAI's Responses to and from calls and results. Each built-in tool has its own shapes. */

const text = z.string().nullish();
export const ResponseItem = z.looseObject({
  type: text,
  id: text,
  role: text,
  call_id: text,
  name: text,
  namespace: text,
});
export type ResponseItem = z.input<typeof ResponseItem>;

/**
 * The id of the call that an item answers, if any. A local shell's result has it in `id`, and a hosted
 * tool search has none.
 */
export const readAnsweredCallId = ({ type, call_id, id, execution }: ResponseItem) =>
  type?.endsWith("_output") && execution !== "server" ? (call_id ?? id ?? "") : undefined;

/** Whether the item is a call, whether the client or the provider runs it. */
export const expectsResult = ({ type, call_id }: ResponseItem) =>
  (Boolean(call_id) || type === "function_call") && !type?.endsWith("_output");

const isHosted = ({ type, execution, environment }: ResponseItem) =>
  type === "program" ||
  execution === "server" ||
  (environment as Json | null)?.type === "container_reference";

/** Whether the item is a call that the client is to run. */
export const isCall = (item: ResponseItem) => expectsResult(item) && !isHosted(item);

/** An item that is given by its id alone. Its `type` may be left out. */
export const isItemReference = ({ type, role, id }: ResponseItem) =>
  type === "item_reference" || (!type && !role && Boolean(id));

/** Whether the provider takes the item without an id: a message, or a call of the client's own tools or its result. */
export const isSelfContained = ({ type, role }: ResponseItem) =>
  (type ?? "message") === "message"
    ? Boolean(role)
    : /^(function|custom_tool)_call(_output)?$/.test(type ?? "");

/** Whether an item brings its own content, so that the provider need not look it up. A reasoning's summary is not that. */
export const carriesContent = (item: ResponseItem) =>
  !isItemReference(item) &&
  (item.type === "reasoning"
    ? [item.encrypted_content, item.content]
    : Object.entries(item).flatMap(([field, value]) =>
        ["id", "type", "status"].includes(field) ? [] : [value],
      )
  ).some((value) => (Array.isArray(value) ? value.length > 0 : Boolean(value)));

/** The field in which each known kind of call has its arguments. */
const ARGUMENT_FIELDS = new Map([
  ["function_call", "arguments"],
  ["tool_search_call", "arguments"],
  ["apply_patch_call", "operation"],
  ["shell_call", "action"],
  ["local_shell_call", "action"],
  ["computer_call", "action"],
]);
const ENVELOPE = [
  "type",
  "id",
  "call_id",
  "name",
  "namespace",
  "status",
  "execution",
  "caller",
  "created_by",
];

/** What an item has inside a field in which other kinds of call keep their arguments. */
function listNestedArguments(item: Json): Json {
  const nested = [...new Set(ARGUMENT_FIELDS.values())].map((field) => item[field]);
  return Object.assign(
    {},
    ...nested.map((value) => (typeof value === "string" ? readJson(value) : value)),
  );
}

/** A kind of call that is not known may have its arguments anywhere, so all that it has is judged. */
function readCallArguments(item: ResponseItem): unknown {
  if (item.type === "custom_tool_call") return toFreeTextArguments(item.input);
  const field = ARGUMENT_FIELDS.get(item.type ?? "");
  if (field) return item[field] ?? { actions: item.actions };
  const own = Object.entries(item).filter(([name]) => !ENVELOPE.includes(name));
  return { ...listNestedArguments(item), ...Object.fromEntries(own) };
}

export function toToolCall(item: ResponseItem): ToolCall {
  const { type, call_id, name, namespace } = item;
  const args = readCallArguments(item);
  return {
    id: call_id ?? "",
    name: [namespace, name ?? type?.replace(/_call$/, "")].filter(Boolean).join("."),
    arguments: typeof args === "string" ? args : writeJson(args),
  };
}

/** Builds a call's item, whose shape depends on which of the offered tools it calls. */
export function toCallItem(call: ToolCall, offered: readonly (Json | null)[]): ResponseItem {
  const space = offered.find(
    (tool) => tool?.type === "namespace" && call.name.startsWith(`${tool.name}.`),
  );
  const namespace = space ? `${space.name}` : undefined;
  const name = call.name.slice(namespace ? namespace.length + 1 : 0);
  const tools: readonly (Json | null)[] = Array.isArray(space?.tools) ? space.tools : offered;

  const item = { id: createOwnId("fc"), call_id: call.id, status: "completed", namespace };
  const given = readJson(call.arguments);
  if (tools.some((tool) => tool?.type === "custom" && tool.name === name))
    return { ...item, type: "custom_tool_call", name, input: given?.input };
  if (!tools.some((tool) => tool?.type === name))
    return { ...item, type: "function_call", name, arguments: call.arguments };
  const type = `${name}_call`;
  const field = ARGUMENT_FIELDS.get(type);
  if (field) return { ...item, type, ...(given?.actions ? given : { [field]: given }) };
  const nested = listNestedArguments(given ?? {});
  const own = Object.entries(given ?? {}).filter(([one]) => !Object.hasOwn(nested, one));
  return { ...Object.fromEntries(own), ...item, type };
}

export const getResultField = ({ type }: ResponseItem) =>
  type === "tool_search_output" ? "tools" : type === "program_output" ? "result" : "output";

const ONE_PIXEL =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAQAAAC1HAwCAAAAC0lEQVR42mNkYAAAAAYAAjCB0C8AAAAASUVORK5CYII=";

/** Wraps text in the shape that this type of result needs. A screenshot or a tool search can hold no text. */
export function toReplacementResult({ type }: ResponseItem, text: string): unknown {
  switch (type) {
    case "shell_call_output":
      return [{ stdout: text, stderr: "", outcome: { type: "exit", exit_code: 1 } }];
    case "computer_call_output":
      return { type: "computer_screenshot", image_url: ONE_PIXEL };
    case "tool_search_output":
      return [];
    default:
      return text;
  }
}

export function buildResultItem({ type, call_id }: ResponseItem, text: string): ResponseItem {
  const item = {
    type: type === "tool_search_call" ? "tool_search_output" : `${type}_output`,
    ...(type === "local_shell_call" ? { id: call_id } : { call_id }),
    ...(type === "apply_patch_call" && { status: "failed" }),
  };
  return { ...item, [getResultField(item)]: toReplacementResult(item, text) };
}

export const createOwnId = (kind: string) => `${kind}_keelson_${randomUUID().replaceAll("-", "")}`;
export const isOwnItem = (item: ResponseItem | undefined) =>
  /^[a-z]+_keelson_/.test(item?.id ?? "");

/**
 * Hides the ids of items that the proxy made, which the provider would try to look up. Reasoning just
 * before such an item is dropped, since the provider refuses reasoning without the call that it led
 * to.
 */
export function removeOwnIds(items: readonly ResponseItem[]): ResponseItem[] {
  return items.flatMap((item, at): ResponseItem[] => {
    if (!isOwnItem(item))
      return item.id?.startsWith("rs_") && isOwnItem(items[at + 1]) ? [] : [item];
    if (isCall(item)) return [{ ...item, id: undefined }];
    return [{ role: "assistant", content: extractText(item.content) || "(That was not allowed.)" }];
  });
}
