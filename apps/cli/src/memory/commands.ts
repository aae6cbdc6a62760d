import { type CommandDeclaration, defineCommands, GROUPS } from "../operations/presentation.js";
import { formatCounts } from "../terminal/layout.js";
import {
  formatExplanation,
  formatItemPage,
  formatNumberedItems,
  formatRecall,
} from "./format-items.js";
import { formatEvaluation, formatEvaluationList, formatTrace } from "./format-retrieval.js";
import { formatImport, formatReceipt } from "./format-writes.js";
import { formatRedaction, previewThenRedact } from "./redact.js";
import { formatReviewQueue, reviewInteractively } from "./review.js";
import { showProjects } from "./show-projects.js";
import { formatTrust, showThenTrust } from "./trust.js";
import { undoAndShowStatus } from "./undo.js";
import { importOrWatch } from "./watch.js";

const { review, store } = GROUPS;

const showWarning = ({ warning }: { warning?: string }) => warning;

const createReviewCommand = (
  action: "accept" | "reject",
  summary: string,
  done: string,
): CommandDeclaration<"review"> => ({
  group: review,
  name: action,
  summary,
  operands: ["ids"],
  fixed: { action, ...(action === "reject" && { text: undefined, conflicts: undefined }) },
  lines: ({ count = 0 }) => `${done} ${formatCounts({ memories: count })}.`,
});

const createCorrectCommand = (
  action: "correct" | "supersede" | "edit",
  summary: string,
  done: string,
): CommandDeclaration<"correct"> => ({
  group: review,
  name: action,
  summary,
  operands: ["id", "text"],
  fixed: { action },
  lines: (receipt) => formatReceipt(done, receipt),
});

const createManageCommand = (
  action: "forget" | "expire" | "undo",
  summary: string,
  done: string,
): CommandDeclaration<"manage"> => ({
  group: review,
  name: action,
  summary,
  operands: ["ids"],
  fixed: { action, confirm: undefined },
  lines: ({ count = 0 }) => `${done} ${formatCounts({ items: count })}.`,
});

export const MEMORY_COMMANDS = defineCommands(GROUPS.memory, {
  remember: {
    operands: ["text"],
    lines: (receipt, project) => formatReceipt("remembered", receipt, project),
  },
  capture: {
    operands: ["text"],
    lines: (receipt, project) => formatReceipt("captured", receipt, project),
  },
  import: {
    operands: ["path"],
    execute: importOrWatch,
    lines: formatImport,
    flags: { "--watch": "Stay, and import again whenever a file changes." },
  },
  recall: { operands: ["query"], lines: formatRecall, hint: showWarning },
  resume: { lines: ({ text }) => text, hint: ({ skipped }) => skipped },
  profile: {
    lines: ({ items }) => (items.length > 0 ? formatNumberedItems(items) : "Nothing is known yet."),
    hint: ({ hasMore }) => (hasMore ? "There is more. See: keelson list --end-user ID" : undefined),
  },
  context: { operands: ["query"], lines: ({ text }) => text },
  loops: {
    lines: (output, project) =>
      output.items ? formatItemPage(output, project) : formatReceipt("noted", output),
  },
  decisions: { lines: formatItemPage },
  list: [
    { lines: formatItemPage, hint: showWarning },
    {
      group: GROUPS.learning,
      name: "knowledge",
      lines: formatItemPage,
      summary: "List the memories that independent sources bear out, with their confidence.",
      fixed: { knowledge: true, kind: "memory" },
    },
  ],
  read: { operands: ["id"], lines: ({ items }) => formatNumberedItems(items) },
  explain: { operands: ["id"], lines: formatExplanation },
  projects: { execute: showProjects, lines: ({ projects }) => projects },
  projectList: [],
  projectLink: {
    group: GROUPS.connect,
    operands: ["name"],
    lines: ({ project }) => `The project here is now ${project}.`,
  },

  review: [
    {
      group: review,
      summary: "Go through the memories that wait for you.",
      execute: reviewInteractively,
      lines: formatReviewQueue,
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
    createReviewCommand("accept", "Let memories in, or vouch for what an agent wrote.", "Accepted"),
    createReviewCommand("reject", "Turn down memories that wait.", "Rejected"),
  ],
  trust: {
    group: review,
    operands: ["ids"],
    execute: showThenTrust,
    lines: formatTrust,
    hint: showWarning,
    flags: { "--yes": "Trust every line that it lists." },
  },
  correct: [
    createCorrectCommand("correct", "Put right a memory that was wrong.", "corrected"),
    createCorrectCommand(
      "supersede",
      "Replace a memory that was true, now that things have changed.",
      "replaced",
    ),
    createCorrectCommand("edit", "Reword a memory, or change its labels or its scope.", "edited"),
  ],
  manage: [
    createManageCommand("expire", "Say that memories no longer hold.", "Expired"),
    createManageCommand(
      "forget",
      "Hide memories or sources from every read. It can be undone.",
      "Forgot",
    ),
    {
      ...createManageCommand(
        "undo",
        "Take back the last change to memories or sources.",
        "Took back the last change to",
      ),
      execute: undoAndShowStatus,
    },
  ],
  redact: {
    group: review,
    operands: ["ids"],
    fixed: { confirm: undefined },
    execute: previewThenRedact,
    lines: formatRedaction,
    flags: { "--yes": "Go ahead with no preview." },
    failed: ({ outcome }) => outcome !== "committed",
  },
  reindex: {
    group: store,
    lines: ({ entries, embedded, refused }) => [
      `Indexed ${formatCounts({ entries })}${embedded > 0 ? ", with their vectors" : ""}.`,
      refused
        ? `The provider refused ${formatCounts({ passages: refused })}, which only words will find.`
        : [],
    ],
  },
  trace: { operands: ["id"], lines: formatTrace },
  eval: { group: store, operands: ["path"], lines: formatEvaluation },
  evals: { group: store, lines: formatEvaluationList },

  embed: [],
  glance: [],
  messagesAdd: [],
  messagesFollow: [],
});
