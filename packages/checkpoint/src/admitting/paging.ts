import type { ToolDescription } from "@keelson/core-contracts";
import { allows, check, isWithinCeiling, slicePage } from "@keelson/core-contracts";
import { z } from "zod";
import { type Party, toHolderId } from "../context.js";
import type { CheckpointDeps } from "../deps.js";

const PAGE_CHARACTERS = 20_000;

export const PageRequest = z.object({
  handle: z.string().max(200).describe("From the notice that stood in for the result."),
  offset: z.int().min(0).default(0).describe("The character to start at."),
});

/** The tool that pages through a withheld result. The checkpoint answers it, so no policy has to list it. */
export const PAGE_TOOL: ToolDescription = {
  name: "keelson_result",
  description: "Read a page of a result that Keelson put behind a handle.",
  inputSchema: {
    type: "object",
    properties: {
      handle: { type: "string" },
      offset: { type: "integer", description: "The character to start at." },
    },
    required: ["handle"],
  },
};

/** Reads a page of a withheld result. Only the caller who made the call may read it. */
export async function readPage(deps: CheckpointDeps, party: Omit<Party, "run">, args: unknown) {
  const failure = (value: string) => ({ value, isError: true });
  const request = check(PageRequest, args);
  if (!request.ok) return failure(request.message);
  const { handle, offset } = request.value;

  const hold = await deps.store.holds.find(handle);
  const { grant } = (await deps.refresh?.(party.caller)) ?? party.caller;
  if (
    hold?.held.kind !== "result" ||
    !allows(grant.tools, hold.held.tool) ||
    !isWithinCeiling(grant.sensitivity, hold.sensitivity) ||
    hold.holder !== toHolderId(party) ||
    hold.expiresAt <= deps.now()
  ) {
    return failure("There is no such handle, or it has expired.");
  }
  if (hold.status === "declined") return failure("A person has declined to release this result.");
  if (hold.status === "withdrawn") return failure("Its run was cancelled before it was released.");
  if (hold.status === "waiting")
    return failure(
      `It has not been released. ${deps.advise({ id: hold.id, tool: hold.held.tool })}`,
    );

  const { text } = hold.held;
  if (offset > 0 && offset >= text.length) return failure(`offset must be under ${text.length}.`);
  const length = Math.min(PAGE_CHARACTERS, deps.policy().definition.maxResultCharacters);
  const { page, next } = slicePage(text, offset, length);
  const more = next
    ? `\n[Characters ${offset} to ${next} of ${text.length}. Go on with offset ${next}.]`
    : "";
  return { value: page + more, isError: false };
}
