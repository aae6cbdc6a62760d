import type { OutputOf } from "@keelson/runtime";
import { formatItem } from "../memory/format-items.js";
import { defineCommands, GROUPS } from "../operations/presentation.js";
import { formatCursorHint, formatTable, type Lines, truncate } from "../terminal/layout.js";

type LearningOutput = OutputOf<"suggest">;

const UNLEARNED: Readonly<Record<keyof LearningOutput["unlearned"], string>> = {
  unverified: "not verified",
  distrusted: "from someone who has been demoted",
  skill_changed: "under a skill that has changed",
  seen_once: "not the same twice running",
  nothing_to_say: "too plain to be worth remembering",
  overruled: "about something that was forgotten, rejected or corrected",
  sensitive: "on a sensitive subject",
  private: "private, and no model is marked local",
  unsupported: "not in the user's words",
  known: "learned from the same words before",
  refused: "refused by memory",
};

const formatWritten = ({ written }: LearningOutput) =>
  written.map(({ id, outcome, duplicate, text }) => [
    outcome === "committed"
      ? `${duplicate ? "Borne out" : "Learned"}: ${id}`
      : `Learned, and waits for keelson review: ${id}`,
    text ? `   │ ${truncate(text, 400)}` : [],
  ]);

export function formatLearned(learned: LearningOutput): Lines {
  const others = Object.entries(learned.unlearned).map(([why, count]) => [
    `${count}`,
    UNLEARNED[why as keyof typeof UNLEARNED],
  ]);
  const lines = [
    ...formatWritten(learned),
    ...(others.length > 0 ? ["Taught nothing:", ...formatTable(others, "  ")] : []),
  ];
  return lines.length > 0 ? lines : "There is nothing new to learn.";
}

export const LEARNING_COMMANDS = defineCommands(GROUPS.learning, {
  learn: {
    lines: (learned) =>
      learned.isOff
        ? "Learning is off: config.yaml has learns: false."
        : [
            formatLearned(learned),
            learned.stopped ? `Extracting facts has stopped. ${learned.stopped}` : [],
          ],
  },
  suggest: {
    operands: ["conversation"],
    needs: () => ({ withTools: false, needsPolicy: false }),
    lines: formatLearned,
  },
  improvements: {
    lines: ({ improvements, cursor }, project) => [
      improvements.map(({ suggestion, memory }, at) => [
        `${at + 1}. ${suggestion}`,
        formatItem(memory, "   "),
      ]),
      improvements.length === 0
        ? `Project ${project} has none. They come from outcomes that are verified and repeat.`
        : [],
      formatCursorHint(cursor),
    ],
  },
});
