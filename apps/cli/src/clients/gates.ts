import { mapStrings } from "@keelson/core-contracts";
import { type AdmittedOutput, MARK_NOTICE } from "@keelson/safety";
import type { GateHooks } from "./client.js";
import { hasCodexCommandFailed } from "./codex-exit-status.js";
import { isGeminiHeadless } from "./gemini-headless.js";

/* How each client that can stop a call is told to. An allowed call gets no answer: "allow" would skip the user's own prompt. */

const stopInClaudesForm: GateHooks["stop"] = (
  permissionDecision,
  permissionDecisionReason,
  hookEventName,
) => ({
  hookSpecificOutput: { hookEventName, permissionDecision, permissionDecisionReason },
});

/** Names an MCP tool as Claude Code and Codex do, so that one policy entry serves every client. */
export const formatMcpName = (server: string, tool: string) =>
  `mcp__${server}__${tool}`.replace(/[^\w-]/g, "_");

/** Gemini CLI and VS Code write `mcp_SERVER_TOOL`. VS Code does not say where the server's name ends, so it is taken to be one word. */
const readCall: GateHooks["readCall"] = ({ call, server, serverTool }) => {
  const [, firstWord, rest] = /^mcp_([^_]+)_(.+)/s.exec(call?.name ?? "") ?? [];
  const [owner, tool] = [server ?? firstWord, serverTool ?? rest];
  return call && owner && tool ? { ...call, name: formatMcpName(owner, tool) } : call;
};

/** The warning for a result that a client does not let a hook replace. One that is only long needs none. */
export const describeUnhidden = ({ admission }: AdmittedOutput, client: string) =>
  admission.outcome === "quarantine" && admission.reason === "too_large"
    ? undefined
    : `Keelson would have kept ${admission.outcome === "redact" ? "a credential in " : ""}this call's output from the model, which ${client} does not let a hook do.`;

/** For a client that can only swap a result for a reason. */
export const formatAsReason = ({ texts, handle }: AdmittedOutput) =>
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
  // The second is for the commands that a skill runs as it loads.
  before: ["PreToolUse", "PreSkillShellCommand"],
  after: ["PostToolUse", "PostToolUseFailure"],
  failClosed: { onFailure: "block" },
  readCall,
  asks: true,
  // Some versions answer a hook's question with yes in the first of these modes, and the second always says no.
  // A question about a skill's command may be taken for a refusal, which then names no way to approve it.
  isUnattended: async (_, { event, permissionMode = "" }) =>
    event === "PreSkillShellCommand" || ["bypassPermissions", "dontAsk"].includes(permissionMode),
  // This is `claude -p`, which asks only if it was given a program to ask.
  maySkipPrompt: (env) => env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli",
  personAnswers: ({ permissionMode = "default" }) =>
    ["default", "acceptEdits", "plan"].includes(permissionMode),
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
  before: ["PreToolUse"],
  after: ["PostToolUse"],
  // Codex puts a built-in tool's namespace straight before its name.
  readCall: ({ call }) =>
    call && {
      ...call,
      name: call.name.replace(/^(?:multi_agent_v1|message_user|goals)(?=[a-z])/, ""),
    },
  asks: false,
  program: "codex",
  shell: "Bash",
  stop: stopInClaudesForm,
  readResult: ({ result }) => ({
    value: result,
    isError: (result as { isError?: unknown } | undefined)?.isError === true,
  }),
  hasFailed: hasCodexCommandFailed,
  replace: (admitted) => ({ decision: "block", reason: formatAsReason(admitted) }),
};

/** What VS Code reports as the result of a call that its user turned down. */
const TURNED_DOWN =
  /^The user (?:chose to skip the tool call, they want to proceed without running it|cancelled the tool call\.)$/;

/** VS Code shows the model a result even if a hook blocks it. */
export const VSCODE: GateHooks = {
  before: ["PreToolUse"],
  after: ["PostToolUse"],
  readCall,
  asks: true,
  shell: "run_in_terminal",
  stop: stopInClaudesForm,
  readResult: ({ result }) =>
    typeof result === "string" && TURNED_DOWN.test(result)
      ? undefined
      : { value: result, isError: false },
  replace(admitted) {
    const systemMessage = describeUnhidden(admitted, "VS Code");
    return systemMessage ? { systemMessage } : undefined;
  },
};

export const GEMINI: GateHooks = {
  before: ["BeforeTool"],
  after: ["AfterTool"],
  readCall,
  asks: true,
  isUnattended: isGeminiHeadless,
  // A hook's question is put to the user in every approval mode, YOLO too.
  personAnswers: () => true,
  program: "gemini",
  shell: "run_shell_command",
  stop: (decision, reason) => ({
    decision,
    reason,
    ...(decision === "ask" && { systemMessage: reason }),
  }),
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
  replace: (admitted) => ({ decision: "deny", reason: formatAsReason(admitted) }),
};
