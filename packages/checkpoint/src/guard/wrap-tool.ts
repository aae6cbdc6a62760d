import { coreFault, getErrorMessage } from "@keelson/core-contracts";
import type { Judgement, Verdict } from "@keelson/safety";
import type { Conversation } from "../conversation.js";

/** A call did not run, or its result is withheld. The message is written for the model. */
export class Stopped extends Error {
  override readonly name = "Stopped";
  readonly verdict: Verdict;
  /** The id to pass to `guard.answer`. */
  readonly hold?: string;

  constructor(message: string, verdict: Verdict, hold?: string) {
    super(message);
    this.verdict = verdict;
    this.hold = hold;
  }
}

export interface WrapDeps {
  readonly conversation: Conversation;
  readonly nextId: () => string;
  readonly onJudged: (tool: string, judgement: Judgement) => void;
}

/** Serialises a value as a model would be given it. */
function toJson(value: unknown, what: string): string | undefined {
  try {
    return JSON.stringify(value, (_, item) => {
      if (typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item)))
        return String(item);
      // These would otherwise be judged as empty.
      if (item instanceof Map || item instanceof Headers || item instanceof URLSearchParams)
        return Object.fromEntries(item);
      return item instanceof Set ? [...item] : item;
    });
  } catch (cause) {
    throw coreFault(
      "invalid_input",
      `${what} must be something that JSON can hold: ${getErrorMessage(cause)}`,
      { cause },
    );
  }
}

/** A tool that streams gives its model the last thing that it yields. */
async function readLastYield(result: unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result))
    return result;
  let last: unknown;
  for await (const item of result as AsyncIterable<unknown>) last = item;
  return last;
}

export function wrapTool(
  { conversation, nextId, onJudged }: WrapDeps,
  name: string,
  run: (...given: never[]) => unknown,
) {
  return async (input?: unknown, ...rest: unknown[]): Promise<unknown> => {
    const written = () => toJson(input ?? {}, `The input of ${name}`) ?? "";
    const call = { id: nextId(), name, arguments: written() };
    let own: { value: unknown } | { error: unknown } | undefined;

    const { output, ...judgement } = await conversation.call(call, async () => {
      if (written() !== call.arguments)
        throw coreFault("invalid_input", `The input of ${name} changed while it was being judged.`);
      try {
        own = { value: await readLastYield(await run(...([input, ...rest] as never[]))) };
      } catch (error) {
        own = { error };
        return { value: getErrorMessage(error), isError: true };
      }
      const json = toJson(own.value, `The result of ${name}`);
      return { value: json && JSON.parse(json), isError: false };
    });

    onJudged(name, judgement);
    if (!output) throw new Stopped(judgement.message ?? "", judgement.verdict, judgement.hold);
    if (output.handle) throw new Stopped(String(output.value), judgement.verdict, output.handle);
    // An unchanged result is returned as the tool's own object, which keeps its dates and classes.
    if (own && (output.admission.outcome === "accept" || conversation.isObserving())) {
      if ("error" in own) throw own.error;
      if (!output.isError) return own.value;
    }
    if (output.isError) throw new Error(String(output.value));
    return output.value;
  };
}
