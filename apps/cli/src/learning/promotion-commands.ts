import { QUESTIONS } from "../guard/format-hold.js";
import { defineCommands, GROUPS } from "../operations/presentation.js";
import { requireConfirmation } from "../terminal/ask.js";
import { formatListing, truncate } from "../terminal/layout.js";
import { formatCandidate } from "./format-candidate.js";

const REQUESTS = {
  lines: formatCandidate,
  failed: ({ stage }: { stage: string }) => ["verification", "failed", "withdrawn"].includes(stage),
};

const ANSWERS = {
  operands: ["id"] as const,
  lines: ({ id, stage }: { id: string; stage: string }) =>
    stage === "share"
      ? `${id} now gets a share of real runs, and goes into production if those go well.`
      : `${id} is ${stage.replace("_", " ")}.`,
};

export const PROMOTION_COMMANDS = defineCommands(GROUPS.learning, {
  promotionList: {
    lines: ({ candidates }) =>
      formatListing(
        candidates,
        "There are no candidates. keelson promotion advance proposes each validated macro.",
        ({ id, stage, project = "all", summary }) => [
          id,
          stage === "verification" ? "refused" : stage,
          project,
          truncate(summary, 100),
        ],
      ),
  },
  promotionShow: { operands: ["id"], lines: formatCandidate },
  promotionPropose: { ...REQUESTS, operands: ["kind", "name"] },
  promotionRevise: { ...REQUESTS, operands: ["kind", "path"] },
  promotionMeasure: { ...REQUESTS, operands: ["id"] },
  promotionRequest: { ...REQUESTS, operands: ["id"] },
  promotionAdvance: {
    lines: ({ moves }) =>
      formatListing(
        moves,
        "Nothing has moved. See: keelson promotion list",
        ({ id, stage, reason }) => [id, stage, reason],
      ),
  },
  promotionApprove: {
    ...ANSWERS,
    async execute({ input, invoke, show, signal }) {
      await requireConfirmation(
        formatCandidate(await invoke("promotionShow", { id: input.id })),
        QUESTIONS.promotion,
        signal,
      );
      show(await invoke("promotionApprove", input));
    },
  },
  promotionDecline: ANSWERS,
  promotionRollback: ANSWERS,
});
