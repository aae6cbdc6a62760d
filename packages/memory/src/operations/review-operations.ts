import { buildTextSchema, Id, parse } from "@keelson/core-contracts";
import { z } from "zod";
import { toRejection, WriteOutcome, WriteReceipt } from "../model/receipt.js";
import { Item } from "../reading/item.js";
import { readItems } from "../reading/read-hits.js";
import { RedactionRequest } from "../redacting/redact.js";
import { RedactionResult } from "../redacting/report.js";
import { decideReview, ReviewRequest } from "../reviewing/review.js";
import { locateWaiting } from "../reviewing/waiting.js";
import { correctInScope, manageInScope, ScopedCorrection } from "../scopes/change-scopes.js";
import { TrustRequest, TrustResult, trustTeamLines } from "../scopes/review-team.js";
import { redactBesideTeamFile } from "../scopes/team-erasure.js";
import { defineMemoryOperation, toRejectedReceipt } from "./operation.js";

const count = z.int().optional();
const MAX_LISTED = 100;

export const reviewOperations = {
  review: defineMemoryOperation({
    name: "review",
    tool: "memory_review",
    summary:
      "List the memories that wait for a person, and accept or reject them as the user says.",
    permission: "memory:review",
    effect: "write",
    atomic: true,
    input: ReviewRequest,
    output: WriteOutcome.partial().extend({
      items: z.array(Item).optional().describe(`The ${MAX_LISTED} that have waited longest.`),
      count: count.describe("How many wait, or were decided."),
    }),
    async run({ memory, caller }, review) {
      if (review.action !== "list") {
        return memory.writeAs(caller, async (to) => {
          const { length } = await decideReview(to, review);
          return { outcome: "committed" as const, count: length };
        });
      }
      const from = memory.readAs(caller);
      const waiting = await locateWaiting(from, review.project);
      return { items: await readItems(from, waiting.slice(0, MAX_LISTED)), count: waiting.length };
    },
    refused: toRejection,
  }),

  trust: defineMemoryOperation({
    name: "trust",
    summary: "Read the team's memories that are new or changed, and vouch for them.",
    permission: "memory:review",
    effect: "write",
    local: true,
    input: TrustRequest,
    output: TrustResult,
    run: ({ memory, caller }, request) => trustTeamLines(memory.readAs(caller), request),
  }),

  correct: defineMemoryOperation({
    name: "correct",
    tool: "memory_correct",
    summary: "Correct, supersede, edit or move a memory. Its history is kept.",
    permission: "memory:propose",
    effect: "write",
    atomic: true,
    input: ScopedCorrection,
    output: WriteReceipt,
    run: ({ memory, caller }, correction) =>
      memory.writeAs(caller, (to) => correctInScope(to, correction)),
    refused: toRejectedReceipt,
  }),

  manage: defineMemoryOperation({
    name: "manage",
    tool: "memory_manage",
    summary: "Forget, expire, undo or redact. All but redaction can be undone.",
    permission: "memory:write",
    effect: "destructive",
    input: z.strictObject({
      action: z
        .enum(["forget", "expire", "undo", "redact"])
        .describe(
          "forget: hide it. expire: it no longer holds. undo: its last change. redact: erase every copy, with an owner's key.",
        ),
      ids: z.array(Id).min(1).max(1000).describe("The items to change."),
      reason: buildTextSchema(1000).optional().describe("Why. Needed to redact."),
      revision: z.int().optional().describe("Only if it is still at this revision."),
      confirm: z.boolean().optional().describe("To redact, once the user has seen the preview."),
    }),
    output: RedactionResult.extend({ count: count.describe("How many were changed.") }),
    async run({ memory, caller, redact }, { action, confirm, revision, ...chosen }) {
      if (action === "redact")
        return redactBesideTeamFile(
          memory.readAs(caller),
          redact,
          parse(RedactionRequest, { ...chosen, confirm }),
        );
      await memory.writeAs(caller, (to) => manageInScope(to, { action, revision, ...chosen }));
      return { outcome: "committed" as const, count: new Set(chosen.ids).size };
    },
    refused: toRejection,
  }),

  redact: defineMemoryOperation({
    name: "redact",
    summary:
      "Erase every copy of an item, a person, a conversation, a project or a phrase, for good.",
    permission: "store:manage",
    effect: "destructive",
    input: RedactionRequest,
    output: RedactionResult,
    run: ({ memory, redact, caller }, request) =>
      redactBesideTeamFile(memory.readAs(caller), redact, request),
    refused: toRejection,
  }),
};
