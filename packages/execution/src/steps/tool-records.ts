import { type AdmittedOutput, type Judgement, withoutQuotes } from "@keelson/checkpoint/internal";
import { readArguments, ToolCall } from "@keelson/core-contracts/internal";
import { redactValue } from "@keelson/safety/internal";
import { z } from "zod";

/* A tool call is journaled alike, whether Keelson's own loop made it or a client's. */

export const ToolStep = {
  kind: "tool",
  proposal: ToolCall,
  /** `more` is the rest of a result that has several parts. */
  result: z.object({
    text: z.string(),
    more: z.array(z.string()).optional(),
    isError: z.boolean(),
    /** In a workflow, which goes on from them: the handle of a withheld result, and the reason for a refusal. */
    handle: z.string().optional(),
    refusal: z.string().optional(),
  }),
};
type Result = z.infer<typeof ToolStep.result>;

export const wholeText = ({ text, more = [] }: Result) => [text, ...more].join("\n");

export async function judgedPayload(
  { id: callId, name: tool }: ToolCall,
  { verdict, hold, proceeds }: Judgement,
) {
  const observed = (proceeds && verdict.verdict !== "allow") || undefined;
  return { callId, tool, verdict: await withoutQuotes(verdict), hold, observed };
}

export const admittedPayload = (
  { id: callId }: ToolCall,
  { admission, handle, reused }: AdmittedOutput,
) => ({ callId, admission, handle, reused });

export const refusalOf = ({ message = "" }: Judgement): Result => ({
  text: message,
  isError: true,
});

export const resultOf = ({ texts: [text = "", ...more], isError }: AdmittedOutput): Result => ({
  text,
  more: more.length > 0 ? more : undefined,
  isError,
});

export async function withoutCredentials(call: ToolCall): Promise<ToolCall> {
  const read = readArguments(call);
  const { value, kinds } = await redactValue(
    read.kind === "valid" ? read.arguments : call.arguments,
  );
  return kinds.length > 0 ? { ...call, arguments: JSON.stringify(value) } : call;
}
