import { defineCommands, GROUPS } from "../operations/presentation.js";
import { formatCounts } from "../terminal/layout.js";
import { formatStatus } from "./format-status.js";
import { formatSync } from "./format-sync.js";

export const STORE_COMMANDS = defineCommands(GROUPS.store, {
  status: {
    lines: formatStatus,
    failed: ({ ready, subsystems }) =>
      !ready || subsystems.some(({ state }) => state === "degraded"),
  },
  verify: {
    lines: ({ ok, checked, problems, problemCount }) => [
      problems.map(({ message }) => message),
      `Checked ${formatCounts(checked)}: ${ok ? "every hash holds" : formatCounts({ problems: problemCount })}.`,
    ],
    failed: ({ ok }) => !ok,
  },
  export: {
    operands: ["path"],
    lines: ({ path, rows, elsewhere }) => [
      `Wrote ${formatCounts({ rows })} to ${path}.`,
      elsewhere
        ? `More with the same labels is in ${Object.keys(elsewhere).join(", ")}. To get it, add --project or --all-projects.`
        : [],
    ],
  },
  sync: {
    group: GROUPS.connect,
    operands: ["folder"],
    lines: formatSync,
    failed: ({ unread }) => unread.some(({ isReplaced }) => !isReplaced),
  },
  backup: {
    operands: ["path"],
    lines: ({ path, format }) =>
      `Backed up to ${path}. To restore it, ${format === "sqlite" ? "stop Keelson, and put it in the home folder as keelson.db, in place of keelson.db*" : "import it into an empty store"}.`,
  },
});
