import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";

export const edit = (
  file,
  result = `The file /code/shop/${file} has been updated successfully.`,
) => ["Edit", { file_path: `/code/shop/${file}`, old_string: "a", new_string: "b" }, result];
export const bash = (command, result = "") => ["Bash", { command }, result];

/** A recorded coding session. A step is a prompt, `{ reply }`, or a tool's name, arguments and result. */
export const aSession = (id, time, ...steps) => ({
  id,
  time,
  messages: steps.flatMap((step, at) => {
    if (typeof step === "string") return { role: "user", content: step };
    if (step.reply) return { role: "assistant", content: step.reply };
    const [name, args, content] = step;
    const call = { id: `${id}-${at}`, function: { name, arguments: JSON.stringify(args) } };
    return [
      { role: "assistant", content: "", tool_calls: [{ type: "function", ...call }] },
      { role: "tool", tool_call_id: call.id, content },
    ];
  }),
});

export function importSessions(methods, sessions, fields = {}) {
  const folder = tempFolder({
    "runs.jsonl": sessions.map((one) => JSON.stringify(one)).join("\n"),
  });
  return methods.import({ path: join(folder, "runs.jsonl"), ...fields });
}
