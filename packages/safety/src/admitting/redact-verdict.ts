import { listObjections, type Verdict } from "../judging/verdict.js";
import { redactArguments, redactValue } from "./redact-value.js";

/** Replaces the credentials in a verdict. An objection's value may be a command line that writes to a file such as `.env`. */
export async function redactVerdict(verdict: Verdict): Promise<Verdict> {
  const [first, ...others] = await Promise.all(
    listObjections(verdict).map(async (objection) => {
      if (!objection.reason.startsWith("command_")) return objection;
      const { value } = await redactArguments({ command: objection.value });
      return { ...objection, value: value.command };
    }),
  );
  const whole = first && others.length > 0 ? { ...first, others } : (first ?? verdict);
  return (await redactValue(whole)).value;
}
