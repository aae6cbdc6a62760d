import {
  buildTextSchema,
  Name,
  ProjectField,
  Sensitivity,
  weakestOrigin,
} from "@keelson/core-contracts";
import { cleanForStorage } from "@keelson/safety";
import type { z } from "zod";
import { lockProjects, type WriteContext } from "../deps.js";
import { resolveAudience } from "../model/audience.js";
import { SourceKind } from "../model/kinds.js";
import type { WriteReceipt } from "../model/receipt.js";
import { detectEcho } from "./echo.js";
import { cleanText } from "./remember.js";
import { StatementFields } from "./statement.js";
import { requireStorable, writeSource } from "./write.js";

export const CaptureRequest = StatementFields.pick({
  people: true,
  metadata: true,
  origin: true,
}).extend({
  text: buildTextSchema(1_000_000).describe("The text, word for word."),
  project: ProjectField,
  sensitivity: Sensitivity.default("internal").describe("Who may recall it."),
  conversation: Name.optional().describe("The conversation that it came up in."),
});
export type CaptureRequest = z.output<typeof CaptureRequest>;

/** Stores text as a source. Text that is stored already, or was just recalled, adds nothing. */
export async function capture(to: WriteContext, given: CaptureRequest): Promise<WriteReceipt> {
  const { project, sensitivity, origin: claimed = "user", ...said } = given;
  requireStorable(to.caller, given);
  await lockProjects(to, [project]);
  const origin = weakestOrigin(to.caller.speaksAs.user, claimed);

  const { conversation = to.caller.conversation } = said;
  const audience = resolveAudience(to.caller, conversation);

  const cleaned = await cleanForStorage(said.text);
  const echo = await detectEcho(to, { ...given, origin, audience }, cleaned);
  if (echo) return { id: echo.id, outcome: "committed", duplicate: true };

  const { value, removed } = await cleanText({ ...said, conversation });
  const body = { ...value, audience, endUser: to.caller.onBehalfOf?.endUser };
  const receipt = { outcome: "committed", ...(removed.length > 0 && { removed }) } as const;
  const alike = { project, kind: SourceKind.kind, statuses: ["active"], body };
  for await (const twin of to.artifacts.list(to.tx, to.caller.grant, alike)) {
    if (twin.origin === origin && twin.sensitivity === sensitivity) {
      return { id: twin.id, ...receipt, duplicate: true };
    }
  }

  const id = to.ids("src");
  await writeSource(to, { id, project, origin, sensitivity, body });
  return { id, ...receipt };
}
