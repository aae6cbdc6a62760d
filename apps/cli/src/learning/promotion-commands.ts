import { QUESTIONS } from "../guard/format-hold.js";
import { type CommandTable, GROUPS, type Method } from "../operations/presentation.js";
import { requireConfirmation } from "../terminal/ask.js";
import { formatTable, truncate } from "../terminal/layout.js";
import { formatCandidate } from "./format-candidate.js";

const group = GROUPS.learning;

const REQUESTS = {
  group,
  lines: formatCandidate,
  failed: ({ stage }: { stage: string }) => ["verification", "failed", "withdrawn"].includes(stage),
};

const ANSWERS = {
  group,
  operands: ["id"] as const,
  lines: ({ id, stage }: { id: string; stage: string }) => [
    stage === "share"
      ? `${id} now gets a share of real runs, and goes into production if those go well.`
      : `${id} is ${stage.replace("_", " ")}.`,
  ],
};

export const PROMOTION_COMMANDS: CommandTable<Extract<Method, `promotion${string}`>> = {
  promotionList: [
    {
      group,
      lines: ({ candidates }) =>
        candidates.length > 0
          ? formatTable(
              candidates.map(({ id, stage, project = "all", summary }) => [
                id,
                stage === "verification" ? "refused" : stage,
                project,
                truncate(summary, 100),
              ]),
            )
          : ["There are no candidates. keelson promotion advance proposes each validated macro."],
    },
  ],
  promotionShow: [{ group, operands: ["id"], lines: formatCandidate }],
  promotionPropose: [{ ...REQUESTS, operands: ["kind", "name"] }],
  promotionRevise: [{ ...REQUESTS, operands: ["kind", "path"] }],
  promotionMeasure: [{ ...REQUESTS, operands: ["id"] }],
  promotionRequest: [{ ...REQUESTS, operands: ["id"] }],
  promotionAdvance: [
    {
      group,
      lines: ({ moves }) =>
        moves.length > 0
          ? formatTable(moves.map(({ id, stage, reason }) => [id, stage, reason]))
          : ["Nothing has moved. See: keelson promotion list"],
    },
  ],
  promotionApprove: [
    {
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
  ],
  promotionDecline: [ANSWERS],
  promotionRollback: [ANSWERS],
};
