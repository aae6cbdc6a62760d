import { pathToFileURL } from "node:url";

/*
 * One scripted session, as each client writes it down and as it tells its hooks. A turn is
 * `{ prompt, steps, reply }`, and a step `{ command, output, code }` or `{ file, content }`.
 */

export const toLines = (records) => records.map((one) => `${JSON.stringify(one)}\n`).join("");

function createClock(from) {
  let time = Date.parse(from);
  return () => {
    time += 2000;
    return new Date(time).toISOString();
  };
}

const toPatch = ({ file, content }) =>
  `*** Begin Patch\n*** Add File: ${file}\n+${content}\n*** End Patch`;

function toClaudeCall({ command, output = "", code, file, content, tool }, cwd) {
  if (tool) return { name: tool, input: {}, text: output };
  if (file) {
    const input = { file_path: `${cwd}/${file}`, content };
    const text = `File created successfully at: ${input.file_path}`;
    return { name: "Write", input, text, response: { type: "create", filePath: input.file_path } };
  }
  const text = code ? `Exit code ${code}\n${output}` : output;
  return { name: "Bash", input: { command }, text, response: { stdout: output, stderr: "" } };
}

/** A step with `bySubagent` goes in `subagent`, which is a file of its own. */
export function writeClaudeSession({ id, cwd, branch, from = "2026-05-01T10:00:00Z" }, turns) {
  const [lines, subagent, hooks, tick] = [[], [], [], createClock(from)];
  let count = 0;
  const add = (type, content, { bySubagent = false, cwd: own = cwd } = {}) =>
    (bySubagent ? subagent : lines).push({
      ...{ type, uuid: `${id}-${++count}`, sessionId: id, timestamp: tick(), cwd: own },
      ...{ gitBranch: branch, isSidechain: bySubagent, message: { role: type, content } },
    });
  const hook = (hook_event_name, more) =>
    hooks.push({ session_id: id, cwd, hook_event_name, ...more });

  for (const { prompt, steps = [], reply = "Done." } of turns) {
    add("user", prompt);
    hook("UserPromptSubmit", { prompt });
    for (const step of steps) {
      const { name, input, text, response } = toClaudeCall(step, cwd);
      const tool_use_id = `toolu_${count}`;
      const is_error = Boolean(step.code);
      add("assistant", [{ type: "tool_use", id: tool_use_id, name, input }], step);
      add("user", [{ type: "tool_result", tool_use_id, content: text, is_error }], step);
      const call = { tool_name: name, tool_input: input, tool_use_id };
      hook("PreToolUse", call);
      if (is_error) hook("PostToolUseFailure", { ...call, error: text });
      else hook("PostToolUse", { ...call, tool_response: response });
    }
    add("assistant", [{ type: "text", text: reply }]);
    hook("Stop", { last_assistant_message: reply });
  }
  return { lines, subagent, hooks };
}

/**
 * In the style `scripts` the model makes its calls from a script, and only Codex's events name them.
 * `calls` has both a call and an event, and `legacy` has calls alone.
 */
export function writeCodexSession(
  { id, cwd, branch, from = "2026-05-01T10:00:00Z", style = "scripts", meta },
  turns,
) {
  const [lines, hooks, tick] = [[], [], createClock(from)];
  const add = (type, payload) =>
    lines.push({ timestamp: tick(), ordinal: lines.length, type, payload });
  const addItem = (role, ...texts) => {
    const type = role === "assistant" ? "output_text" : "input_text";
    add("response_item", { type: "message", role, content: texts.map((text) => ({ type, text })) });
  };
  add("session_meta", { id, cwd, source: "cli", git: { branch }, ...meta });

  for (const [at, { prompt, steps = [], reply = "Done." }] of turns.entries()) {
    const turn_id = `${id}-turn-${at}`;
    const hook = (hook_event_name, more) =>
      hooks.push({ session_id: id, turn_id, cwd, hook_event_name, ...more });
    const complete = (item) =>
      style !== "legacy" && add("event_msg", { type: "item_completed", turn_id, item });
    const announce = (type, legacy, message) =>
      complete({ type, content: [{ type: "text", text: message }] }) ||
      add("event_msg", { type: legacy, message });

    add("event_msg", { type: "task_started", turn_id });
    addItem("developer", "What Keelson recalled.");
    addItem("user", `# AGENTS.md instructions for ${cwd}\n\nBe brief.`, "Context of a new kind.");
    add("turn_context", { turn_id, cwd });
    addItem("user", prompt);
    announce("UserMessage", "user_message", prompt);
    hook("UserPromptSubmit", { prompt });

    for (const step of steps) {
      const { command, output = "", code = 0, file, content } = step;
      const call_id = `call_${lines.length}`;
      const done = `Success. Updated the following files:\nA ${file}\n`;
      const request = file
        ? { type: "custom_tool_call", name: "apply_patch", input: toPatch(step) }
        : {
            type: "function_call",
            name: "exec_command",
            arguments: `{"cmd":${JSON.stringify(command)}}`,
          };
      const answer = file
        ? `Exit code: 0\nWall time: 0 seconds\nOutput:\n${done}`
        : `Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${output}`;
      const script = {
        type: "custom_tool_call",
        name: "exec",
        input: "…",
        call_id: `for_${call_id}`,
      };
      const made = style === "scripts" ? script : { ...request, call_id };

      add("response_item", made);
      const changes = { [`${cwd}/${file}`]: { type: "add", content: `${content}\n` } };
      complete(
        file
          ? { type: "FileChange", id: call_id, changes, status: "completed", stdout: done }
          : {
              ...{ type: "CommandExecution", id: call_id, command: ["/bin/bash", "-lc", command] },
              ...{ cwd: pathToFileURL(cwd).href, aggregated_output: output, exit_code: code },
            },
      );
      add("response_item", { type: `${made.type}_output`, call_id: made.call_id, output: answer });

      const tool_input = { command: file ? toPatch(step) : command };
      const call = { tool_name: file ? "apply_patch" : "Bash", tool_input, tool_use_id: call_id };
      hook("PreToolUse", call);
      hook("PostToolUse", { ...call, tool_response: file ? answer : output });
    }
    announce("AgentMessage", "agent_message", reply);
    addItem("assistant", reply);
    hook("Stop", { last_assistant_message: reply });
  }
  return { lines, hooks };
}
