import { type Commands, GROUPS } from "../operations/presentation.js";
import { counted } from "../terminal/layout.js";
import { statusLines } from "./status-lines.js";

export const STORE_COMMANDS: Commands<"status" | "verify" | "export" | "backup"> = {
  status: [
    {
      group: GROUPS.store,
      lines: statusLines,
      failed: ({ ready, subsystems }) =>
        !ready || subsystems.some(({ state }) => state === "degraded"),
    },
  ],
  verify: [
    {
      group: GROUPS.store,
      lines: ({ ok, checked, problems, problemCount }) => [
        ...problems.map(({ message }) => message),
        `Checked ${counted(checked)}: ${ok ? "every hash holds" : counted({ problems: problemCount })}.`,
      ],
      failed: ({ ok }) => !ok,
    },
  ],
  export: [
    {
      group: GROUPS.store,
      operands: ["path"],
      lines: ({ path, rows }) => [`Wrote ${counted({ rows })} to ${path}.`],
    },
  ],
  backup: [
    {
      group: GROUPS.store,
      operands: ["path"],
      lines: ({ path, format }) => [
        `Backed up to ${path}. To restore it, ${format === "sqlite" ? "stop Keelson, and put it in the home folder as keelson.db, in place of keelson.db*" : "import it into an empty store"}.`,
      ],
    },
  ],
};
