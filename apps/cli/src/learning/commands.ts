import type { OutputOf } from "@keelson/runtime";
import { itemLines } from "../memory/item-lines.js";
import { type Commands, GROUPS } from "../operations/presentation.js";
import { excerpt, moreLines, table } from "../terminal/layout.js";

const group = GROUPS.learning;

type Learned = OutputOf<"suggest">;

const UNLEARNED: Readonly<Record<keyof Learned["unlearned"], string>> = {
  unverified: "not verified",
  distrusted: "from someone who has been demoted",
  skill_changed: "under a skill that has changed",
  seen_once: "not the same twice running",
  nothing_to_say: "too plain to be worth remembering",
  overruled: "about something that was forgotten, rejected or corrected",
  sensitive: "on a sensitive subject",
  unsupported: "not in the user's words",
  refused: "refused by memory",
};

const writtenLines = ({ written }: Learned) =>
  written.flatMap(({ id, outcome, duplicate, text }) => [
    outcome === "committed"
      ? `${duplicate ? "Borne out" : "Learned"}: ${id}`
      : `Learned, and waits for keelson review: ${id}`,
    ...(text ? [`   │ ${excerpt(text, 400)}`] : []),
  ]);

export function learnedLines(learned: Learned): string[] {
  const others = Object.entries(learned.unlearned).map(([why, count]) => [
    `${count}`,
    UNLEARNED[why as keyof typeof UNLEARNED],
  ]);
  const lines = [
    ...writtenLines(learned),
    ...(others.length > 0 ? ["Taught nothing:", ...table(others, "  ")] : []),
  ];
  return lines.length > 0 ? lines : ["There is nothing new to learn."];
}

export const LEARNING_COMMANDS: Commands<"learn" | "suggest" | "improvements"> = {
  learn: [
    {
      group,
      lines: (learned) =>
        learned.isOff ? ["Learning is off: config.yaml has learns: false."] : learnedLines(learned),
    },
  ],
  suggest: [
    {
      group,
      operands: ["conversation"],
      needs: () => ({ withTools: false, needsPolicy: false }),
      lines: learnedLines,
    },
  ],
  improvements: [
    {
      group,
      lines: ({ improvements, cursor }, project) => [
        ...improvements.flatMap(({ suggestion, memory }, at) => [
          `${at + 1}. ${suggestion}`,
          ...itemLines(memory, "   "),
        ]),
        ...(improvements.length === 0
          ? [`Project ${project} has none. They come from outcomes that are verified and repeat.`]
          : []),
        ...moreLines(cursor),
      ],
    },
  ],
};
