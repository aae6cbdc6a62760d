import { mapStrings } from "@keelson/core-contracts";
import { type AdmittedOutput, MARK_NOTICE } from "@keelson/safety";
import type { GateHooks } from "./client.js";

/* How each client that can stop a call is told to. An allowed call gets no answer: "allow" would skip the user's own prompt. */

const stopInClaudesForm: GateHooks["stop"] = (permissionDecision, permissionDecisionReason) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason },
});

/** For a client that can only swap a result for a reason. */
const asReason = ({ texts, handle }: AdmittedOutput) =>
  handle ? texts.join("\n") : `[The call ran. ${MARK_NOTICE}]\n${texts.join("\n")}`;

/** Claude Code ignores a result that is not in its tool's own shape, so the notice takes the place of the longest text. */
function withNotice(result: unknown, notice: string): unknown {
  if (typeof result !== "object" || result === null) return notice;
  if (Array.isArray(result)) return [{ type: "text", text: notice }];
  const isKind = (field = "") => /^(type|mode|status)$/.test(field);
  let longest = 0;
  mapStrings(result, (text, field) => {
    if (!isKind(field)) longest = Math.max(longest, text.length);
    return text;
  });
  return mapStrings(result, (text, field) => {
    if (isKind(field) && text.length < 20) return text;
    if (text.length < longest) return "";
    longest = Infinity;
    return notice;
  });
}

export const CLAUDE_CODE: GateHooks = {
  before: "PreToolUse",
  after: ["PostToolUse", "PostToolUseFailure"],
  ownTools: "mcp__keelson__",
  asks: true,
  program: "claude",
  shell: "Bash",
  stop: stopInClaudesForm,
  readResult: ({ result, error }) => ({ value: error ?? result, isError: error !== undefined }),
  replace: ({ value, handle }, { event, result }) =>
    event === "PostToolUse"
      ? {
          hookSpecificOutput: {
            hookEventName: event,
            updatedToolOutput: handle ? withNotice(result, String(value)) : value,
            additionalContext: handle ? undefined : MARK_NOTICE,
          },
        }
      : {
          systemMessage:
            "Keelson would have kept part of this failed call's output from the model, which Claude Code does not let a hook do.",
        },
};

/** Codex takes "ask" for a broken hook, and runs the tool. */
export const CODEX: GateHooks = {
  before: "PreToolUse",
  after: ["PostToolUse"],
  ownTools: "mcp__keelson__",
  asks: false,
  program: "codex",
  shell: "Bash",
  stop: stopInClaudesForm,
  readResult: ({ result }) => ({
    value: result,
    isError: (result as { isError?: unknown } | undefined)?.isError === true,
  }),
  replace: (admitted) => ({ decision: "block", reason: asReason(admitted) }),
};

/** Gemini CLI's reference has no "ask", and what it does not know it lets through. */
export const GEMINI: GateHooks = {
  before: "BeforeTool",
  after: ["AfterTool"],
  ownTools: "mcp_keelson_",
  asks: false,
  program: "gemini",
  shell: "run_shell_command",
  stop: (_, reason) => ({ decision: "deny", reason }),
  readResult({ result }) {
    const { llmContent = result, error } = (result ?? {}) as {
      llmContent?: unknown;
      error?: unknown;
    };
    const parts = [llmContent]
      .flat()
      .map((part) =>
        typeof part === "string" ? part : (part as { text?: unknown } | undefined)?.text,
      );
    const isText = parts.every((part) => typeof part === "string");
    return {
      value: isText ? parts.map((text) => ({ type: "text", text })) : llmContent,
      isError: Boolean(error),
    };
  },
  replace: (admitted) => ({ decision: "deny", reason: asReason(admitted) }),
};
