import { clipText, splitSentences } from "@keelson/memory";
import type { Guidance } from "../macro.js";
import type { Routine } from "../routine.js";
import { isShared } from "../validating/provenance.js";
import { MIN_SUPPORT } from "./choose-steps.js";
import type { MiningExample } from "./examples.js";

const MAX_HINTS = 5;
const MAX_PLAN = 20;
const LIST_ITEM = /^[ \t]{0,12}(?:\d{1,3}[.)]|[-*])[ \t](.+)$/gm;

/** Replaces each word with a digit, an @ or a slash in it, since such a word is specific to one run. */
const generalise = (text: string) =>
  clipText(text.trim(), 300)
    .split(/\s+/)
    .map((word) => (/[\d@/]/.test(word) ? "…" : word))
    .join(" ");

/** Extracts the hints and the plan that the model wrote around a routine's calls in at least half of the runs. */
export function extractGuidance(
  { after, steps }: Routine,
  runs: readonly MiningExample[],
): Guidance {
  const tools = [after, ...steps.map(({ tool }) => tool)];
  const listThoughts = ({ turns }: MiningExample, among?: readonly string[]) =>
    turns.flatMap((turn) =>
      turn.kind === "model" && turn.calls.some(({ name }) => among?.includes(name) ?? true)
        ? turn.text.slice(0, 10_000)
        : [],
    );

  const hints = findRepeatedTexts(runs, (run) =>
    listThoughts(run, tools)
      .flatMap((text) => splitSentences(text.replace(LIST_ITEM, "")))
      .map(({ text }) => generalise(text))
      .filter((hint) => hint.split(" ").length >= 3),
  );
  const [plan] = findRepeatedTexts(runs, (run) => {
    const listed = listThoughts(run).map((text) =>
      [...text.matchAll(LIST_ITEM)].map(([, item = ""]) => item),
    );
    return [run.workflow?.plan ?? [], ...listed]
      .filter((items) => items.length > 1)
      .map((items) => items.slice(0, MAX_PLAN).map(generalise).join("\n"));
  });
  return { hints: hints.slice(0, MAX_HINTS), plan: plan?.split("\n") ?? [] };
}

function findRepeatedTexts(
  runs: readonly MiningExample[],
  listTexts: (run: MiningExample) => string[],
): string[] {
  const found = new Map<string, MiningExample[]>();
  for (const run of runs) {
    for (const text of new Set(listTexts(run))) {
      if (!found.has(text)) found.set(text, []);
      found.get(text)?.push(run);
    }
  }
  const needed = Math.max(MIN_SUPPORT, runs.length / 2);
  return [...found].flatMap(([text, where]) =>
    where.length >= needed && isShared(where) ? text : [],
  );
}
