import { mapStrings } from "@keelson/core-contracts";
import type { Example } from "../mining/examples.js";
import type { Routine } from "../routine.js";

/** A shorter one, such as `open` or `json`, turns up anywhere by chance. */
const MIN_CHARACTERS = 6;

/** What all of one end user's runs have in common may be theirs alone. */
export const isShared = (runs: readonly Example[]) =>
  runs.some(({ endUser }) => endUser === undefined || endUser !== runs[0]?.endUser);

/**
 * A value may be fixed in a macro only if the model or a trusted user came up with it. One that an outsider wrote, as on a
 * page that tells every visitor what to fetch, is theirs however often it comes.
 */
export function doubtfulValue({ steps }: Routine, support: readonly Example[]): string | undefined {
  const fixed = steps.flatMap((step) =>
    Object.entries(step.with).flatMap(([name, one]) =>
      one.from === "constant" ? { step, name, ...one } : [],
    ),
  );
  for (const { step, name, value } of fixed) {
    const texts: string[] = [];
    mapStrings(value, (text) => `${text.length >= MIN_CHARACTERS && texts.push(text)}`);
    const isOutsiders = (run: Example) =>
      outsidersTextsBefore(step.tool, run).some((read) =>
        texts.some((text) => read.includes(text)),
      );
    if (support.filter(isOutsiders).length * 2 >= support.length)
      return `Its fixed ${name} came from a tool's result or a stranger's message.`;
    if (texts.length > 0 && !isShared(support))
      return `Its fixed ${name} was used for one end user alone.`;
  }
  return undefined;
}

function outsidersTextsBefore(tool: string, { beats }: Example): string[] {
  const end = beats.findLastIndex(
    (beat) => beat.kind === "model" && beat.calls.some(({ name }) => name === tool),
  );
  return beats.slice(0, end).flatMap((beat) => {
    if (beat.kind === "user") return beat.origin === "external" ? beat.text : [];
    // A tool that repeats what it was given has not come up with it.
    return beat.calls.flatMap(({ name, answer }) => (answer && name !== tool ? answer.text : []));
  });
}
