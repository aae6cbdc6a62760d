import type { Caller } from "@keelson/core-contracts";
import { buildTextSchema, Id, isPermitted, Name } from "@keelson/core-contracts";
import { draft } from "@keelson/event-store";
import { cleanForStorage } from "@keelson/safety";
import { z } from "zod";
import { OutcomeReported } from "../events.js";
import { requireRunStart } from "../reading/require-run.js";
import type { RunStores } from "../run.js";
import { toEnvelope } from "../run.js";

const { outcome, verifierKind } = OutcomeReported.payload.shape;

export const OutcomeClaim = z.strictObject({
  id: Id.describe("The run's id, which the gateway gives in x-keelson-run."),
  outcome: outcome.describe("Whether it did what it should."),
  verifier: Name.optional().describe("What checked that, such as a test suite."),
  verifierKind: verifierKind
    .unwrap()
    .default("check")
    .describe("A program's check, a person or a model."),
  evidence: buildTextSchema(10_000).optional().describe("What the verifier saw."),
});
export type OutcomeClaim = z.output<typeof OutcomeClaim>;

export async function reportOutcome(
  { database, journal }: RunStores,
  caller: Caller,
  { id, ...report }: OutcomeClaim,
) {
  const start = await requireRunStart(journal, database, caller, id);

  const reason = explainUnverified(caller, report);
  const { value: told } = await cleanForStorage(report.evidence ?? "");
  const { verifier, verifierKind } = report;
  const payload = {
    ...report,
    verifierKind: verifier ? verifierKind : undefined,
    evidence: told || undefined,
    verified: !reason,
  };
  const envelope = {
    ...toEnvelope({ id, project: start.project, actor: caller.entityId }),
    origin: caller.speaksAs.user,
    sensitivity: start.sensitivity,
    causeId: start.id,
  };
  return database.transaction(async (tx) => {
    await journal.append(tx, [draft(OutcomeReported, payload, envelope)]);
    return { id, verified: !reason, reason };
  });
}

function explainUnverified(
  caller: Caller,
  { verifier, verifierKind }: Omit<OutcomeClaim, "id">,
): string | undefined {
  if (!isPermitted(caller, "runs:verify"))
    return "An agent's key can only claim. Report with a service's or a reviewer's.";
  if (!verifier) return "No verifier is named.";
  return verifierKind === "model" ? "A model's opinion is no verification." : undefined;
}
