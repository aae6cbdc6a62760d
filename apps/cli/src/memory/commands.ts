import type { memoryOperations } from "@keelson/runtime/internal";
import { type Commands, GROUPS, type Presentation } from "../operations/presentation.js";
import { counted } from "../terminal/layout.js";
import { evaluationLines, receiptListLines, traceLines } from "./index-lines.js";
import { explanationLines, numbered, pageLines, recallLines } from "./item-lines.js";
import { previewThenRedact, redactionLines } from "./redact.js";
import { reviewInTurn, reviewLines } from "./review.js";
import { undoAndTell } from "./undo.js";
import { importOrWatch } from "./watch.js";
import { importLines, receiptLines } from "./write-lines.js";

const { memory, review, store } = GROUPS;

const deciding = (
  action: "accept" | "reject",
  summary: string,
  done: string,
): Presentation<"review"> => ({
  group: review,
  name: action,
  summary,
  operands: ["ids"],
  fixed: { action, ...(action === "reject" && { text: undefined, conflicts: undefined }) },
  lines: ({ count = 0 }) => [`${done} ${counted({ memories: count })}.`],
});

const changing = (
  action: "correct" | "supersede" | "edit",
  summary: string,
  done: string,
): Presentation<"correct"> => ({
  group: review,
  name: action,
  summary,
  operands: ["id", "text"],
  fixed: { action },
  lines: (receipt) => receiptLines(done, receipt),
});

const managing = (
  action: "forget" | "expire" | "undo",
  summary: string,
  done: string,
): Presentation<"manage"> => ({
  group: review,
  name: action,
  summary,
  operands: ["ids"],
  fixed: { action, confirm: undefined },
  lines: ({ count = 0 }) => [`${done} ${counted({ items: count })}.`],
});

export const MEMORY_COMMANDS: Commands<keyof typeof memoryOperations> = {
  remember: [
    {
      group: memory,
      operands: ["text"],
      lines: (receipt, project) => receiptLines("remembered", receipt, project),
    },
  ],
  capture: [
    {
      group: memory,
      operands: ["text"],
      lines: (receipt, project) => receiptLines("captured", receipt, project),
    },
  ],
  import: [
    {
      group: memory,
      operands: ["path"],
      drive: importOrWatch,
      lines: importLines,
      flags: { "--watch": "Stay, and import again whenever a file changes." },
    },
  ],
  recall: [{ group: memory, operands: ["query"], lines: recallLines }],
  resume: [{ group: memory, lines: ({ text }) => [text], aside: ({ skipped }) => skipped }],
  context: [{ group: memory, operands: ["query"], lines: ({ text }) => [text] }],
  loops: [
    {
      group: memory,
      lines: (output, project) =>
        output.items ? pageLines(output, project) : receiptLines("noted", output),
    },
  ],
  decisions: [{ group: memory, lines: pageLines }],
  list: [
    { group: memory, lines: pageLines },
    {
      group: GROUPS.learning,
      name: "knowledge",
      lines: pageLines,
      summary: "List the memories that independent sources bear out, with their confidence.",
      fixed: { knowledge: true, kind: "memory" },
    },
  ],
  read: [{ group: memory, operands: ["id"], lines: ({ items }) => numbered(items) }],
  explain: [{ group: memory, operands: ["id"], lines: explanationLines }],
  projects: [
    {
      group: memory,
      lines: ({ projects }) => (projects.length > 0 ? projects : ["Nothing is stored yet."]),
    },
  ],

  review: [
    {
      group: review,
      summary: "Go through the memories that wait for you.",
      drive: reviewInTurn,
      lines: reviewLines,
      fixed: {
        action: "list",
        ids: undefined,
        all: undefined,
        text: undefined,
        conflicts: undefined,
        reason: undefined,
        revision: undefined,
      },
    },
    deciding("accept", "Let memories in, or vouch for what an agent wrote.", "Accepted"),
    deciding("reject", "Turn down memories that wait.", "Rejected"),
  ],
  correct: [
    changing("correct", "Put right a memory that was wrong.", "corrected"),
    changing(
      "supersede",
      "Replace a memory that was true, now that things have changed.",
      "replaced",
    ),
    changing("edit", "Reword a memory, or change its labels.", "edited"),
  ],
  manage: [
    managing("expire", "Say that memories no longer hold.", "Expired"),
    managing("forget", "Hide memories or sources from every read. It can be undone.", "Forgot"),
    {
      ...managing(
        "undo",
        "Take back the last change to memories or sources.",
        "Took back the last change to",
      ),
      drive: undoAndTell,
    },
  ],
  redact: [
    {
      group: review,
      operands: ["ids"],
      fixed: { confirm: undefined },
      drive: previewThenRedact,
      lines: redactionLines,
      flags: { "--yes": "Go ahead with no preview." },
      failed: ({ outcome }) => outcome !== "committed",
    },
  ],
  reindex: [
    {
      group: store,
      lines: ({ entries, embedded, refused }) => [
        `Indexed ${counted({ entries })}${embedded > 0 ? ", with their vectors" : ""}.`,
        ...(refused
          ? [`The provider refused ${counted({ passages: refused })}, which only words will find.`]
          : []),
      ],
    },
  ],
  trace: [{ group: memory, operands: ["id"], lines: traceLines }],
  eval: [{ group: store, operands: ["path"], lines: evaluationLines }],
  evals: [{ group: store, lines: receiptListLines }],

  embed: [],
  glance: [],
  messagesAdd: [],
  messagesFollow: [],
};
