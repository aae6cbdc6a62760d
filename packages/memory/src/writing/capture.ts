import {
  buildTextSchema,
  Name,
  ProjectField,
  Sensitivity,
  weakestOrigin,
} from "@keelson/core-contracts";
import { cleanForStorage } from "@keelson/safety";
import type { z } from "zod";
import { lockProjects, type ReadContext, transact } from "../deps.js";
import { listPassageTexts } from "../indexing/entries.js";
import { addToIndex } from "../indexing/reindex.js";
import { resolveAudience } from "../model/audience.js";
import { SourceKind } from "../model/kinds.js";
import type { WriteReceipt } from "../model/receipt.js";
import { detectEcho } from "./echo.js";
import { requireText } from "./remember.js";
import { StatementFields } from "./statement.js";
import { putSource, requireStorable } from "./write.js";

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
export async function capture(from: ReadContext, given: CaptureRequest): Promise<WriteReceipt> {
  const { project, sensitivity, origin: claimed = "user", ...said } = given;
  const { caller } = from;
  requireStorable(caller, given);
  const origin = weakestOrigin(caller.speaksAs.user, claimed);
  const { conversation = caller.conversation } = said;
  const audience = resolveAudience(caller, conversation);

  // A note can be long, so it is cleaned and analysed before the lock is taken.
  const cleaned = await cleanForStorage(said.text);
  const filed = { ...said, text: "", conversation, endUser: caller.onBehalfOf?.endUser };
  const labels = await cleanForStorage(filed);
  const removed = [...new Set([...cleaned.removed, ...labels.removed])];
  const body = { ...labels.value, text: cleaned.value.trim(), audience };
  const index = from.index.analyseAhead(listPassageTexts(body));

  return transact({ ...from, index }, async (to) => {
    await lockProjects(to, [project]);
    const echo = await detectEcho(to, { ...given, origin, audience }, cleaned);
    if (echo) return { id: echo.id, outcome: "committed", duplicate: true };

    requireText(body.text, removed);
    const receipt = { outcome: "committed", ...(removed.length > 0 && { removed }) } as const;
    const alike = { project, kind: SourceKind.kind, statuses: ["active"], body };
    for await (const twin of to.artifacts.list(to.tx, caller.grant, alike)) {
      if (twin.origin === origin && twin.sensitivity === sensitivity) {
        return { id: twin.id, ...receipt, duplicate: true };
      }
    }

    const id = to.ids("src");
    await addToIndex(to, [await putSource(to, { id, project, origin, sensitivity, body })]);
    return { id, ...receipt };
  });
}
