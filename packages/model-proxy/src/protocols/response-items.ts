import { randomUUID } from "node:crypto";
import type { ToolCall } from "@keelson/core-contracts";
import { type Json, readJson, writeJson } from "@keelson/inference";
import { z } from "zod";
import { freeText, textOf } from "./protocol.js";

/* The items of OpenAI's Responses, as calls and results. Each built-in tool has shapes of its own. */

const text = z.string().nullish();
export const Item = z.looseObject({
  type: text,
  id: text,
  role: text,
  call_id: text,
  name: text,
  namespace: text,
});
export type Item = z.input<typeof Item>;

/** A local shell's result names its call by `id`. A hosted search for tools names none. */
export const answeredBy = ({ type, call_id, id, execution }: Item) =>
  type?.endsWith("_output") && execution !== "server" ? (call_id ?? id ?? "") : undefined;

/** Whatever a result can answer, whoever runs it. */
export const hasResult = ({ type, call_id }: Item) =>
  (Boolean(call_id) || type === "function_call") && !type?.endsWith("_output");

const isHosted = ({ type, execution, environment }: Item) =>
  type === "program" ||
  execution === "server" ||
  (environment as Json | null)?.type === "container_reference";

/** One that the client is to run. */
export const isCall = (item: Item) => hasResult(item) && !isHosted(item);

export function callOf(item: Item): ToolCall {
  const { type, call_id, name, namespace } = item;
  const given = item.arguments ?? item.action ?? item.operation ?? { actions: item.actions };
  const args = type === "custom_tool_call" ? freeText(item.input) : given;
  return {
    id: call_id ?? "",
    name: [namespace, name ?? type?.replace(/_call$/, "")].filter(Boolean).join("."),
    arguments: typeof args === "string" ? args : writeJson(args),
  };
}

/** The item that a call of one of these tools is. */
export function itemOf(call: ToolCall, offered: readonly (Json | null)[]): Item {
  const space = offered.find(
    (tool) => tool?.type === "namespace" && call.name.startsWith(`${tool.name}.`),
  );
  const namespace = space ? `${space.name}` : undefined;
  const name = call.name.slice(namespace ? namespace.length + 1 : 0);
  const tools: readonly (Json | null)[] = Array.isArray(space?.tools) ? space.tools : offered;

  const item = { id: ownId("fc"), call_id: call.id, status: "completed", namespace };
  const given = readJson(call.arguments);
  if (tools.some((tool) => tool?.type === "custom" && tool.name === name))
    return { ...item, type: "custom_tool_call", name, input: given?.input };
  if (!tools.some((tool) => tool?.type === name))
    return { ...item, type: "function_call", name, arguments: call.arguments };
  const field = { apply_patch: "operation", tool_search: "arguments" }[name] ?? "action";
  return { ...item, type: `${name}_call`, ...(given?.actions ? given : { [field]: given }) };
}

/** The field that holds a result. */
export const resultField = ({ type }: Item) =>
  type === "tool_search_output" ? "tools" : type === "program_output" ? "result" : "output";

const ONE_PIXEL =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAQAAAC1HAwCAAAAC0lEQVR42mNkYAAAAAYAAjCB0C8AAAAASUVORK5CYII=";

/** Text in place of a result, as nearly as its type can hold that. */
export function inPlaceOf({ type }: Item, text: string): unknown {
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

export function answerTo({ type, call_id }: Item, text: string): Item {
  const item = {
    type: type === "tool_search_call" ? "tool_search_output" : `${type}_output`,
    ...(type === "local_shell_call" ? { id: call_id } : { call_id }),
    ...(type === "apply_patch_call" && { status: "failed" }),
  };
  return { ...item, [resultField(item)]: inPlaceOf(item, text) };
}

export const ownId = (kind: string) => `${kind}_keelson_${randomUUID().replaceAll("-", "")}`;
const isOwn = (item: Item | undefined) => /^[a-z]+_keelson_/.test(item?.id ?? "");

/** The provider would look for an item that was made here, and refuses reasoning without the call that it led to. */
export function withoutOwnIds(items: readonly Item[]): Item[] {
  return items.flatMap((item, at): Item[] => {
    if (!isOwn(item)) return item.id?.startsWith("rs_") && isOwn(items[at + 1]) ? [] : [item];
    if (isCall(item)) return [{ ...item, id: undefined }];
    return [{ role: "assistant", content: textOf(item.content) || "(That was not allowed.)" }];
  });
}
