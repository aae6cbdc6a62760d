import type { ToolArguments, ToolCall } from "@keelson/core-contracts";
import { quoteInexactArguments, sha256, toCanonicalJson } from "@keelson/core-contracts";
import { redactArguments } from "@keelson/safety";
import { type CallContext, toHolderId } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import type { HeldCall, Hold } from "./hold.js";

/** A call with its parsed arguments. */
export interface ParsedCall {
  readonly call: ToolCall;
  readonly args: ToolArguments;
}

type StoredCall = Pick<HeldCall, "arguments" | "original" | "folder">;

/** The form in which a hold stores its call. */
export async function toStoredCall(
  { folder }: CallContext,
  { call, args }: ParsedCall,
): Promise<StoredCall> {
  const { value, kinds } = await redactArguments(args);
  const needsOwnText = kinds.length === 0 && quoteInexactArguments(call) !== call;
  return {
    arguments: needsOwnText ? call.arguments : toCanonicalJson(value),
    original: kinds.length > 0 ? sha256(toCanonicalJson(args)) : undefined,
    folder,
  };
}

const holdsCall = ({ held }: Hold, call: StoredCall) =>
  held.kind === "call" &&
  held.arguments === call.arguments &&
  held.original === call.original &&
  held.folder === call.folder;

/** Finds the holds that bear on a call: those with its caller, tool, arguments and folder. */
export async function findCallHolds(
  { store }: CheckpointDeps,
  context: CallContext,
  parsed: ParsedCall,
  { hasRun = false } = {},
): Promise<Hold[]> {
  const call = await toStoredCall(context, parsed);
  const holds = await store.holds.listCalls(toHolderId(context), parsed.call.name, call.arguments);
  // A command can change the folder of the client that runs it.
  const findFolder = ({ run, held }: Hold) =>
    hasRun && run === context.run && held.kind === "call" ? held.folder : call.folder;
  const here = holds.filter((hold) => holdsCall(hold, call));
  return here.length > 0
    ? here
    : holds.filter((hold) => holdsCall(hold, { ...call, folder: findFolder(hold) })).slice(-1);
}

/** Finds the other holds of a hold's call. A call gets several if two requests race, or a new objection comes up. */
export async function findTwinHolds({ store }: CheckpointDeps, { id, holder, held }: Hold) {
  if (held.kind !== "call") return [];
  const ofTool = await store.holds.listCalls(holder, held.tool);
  return ofTool.filter((other) => other.id !== id && holdsCall(other, held));
}
