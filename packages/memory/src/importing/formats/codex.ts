import { deriveConversationStream } from "../../writing/messages.js";
import { defineChatFormat, fileUnderProject, UNREADABLE } from "../chat-format.js";
import { memoise } from "../file-tree.js";
import { findLastErasure } from "../sessions/earlier-records.js";
import { REDACTED_EARLIER } from "../tally.js";
import { createRolloutCallReader } from "./codex-calls.js";
import { createRolloutReader, SessionMeta } from "./codex-lines.js";
import { createSpeechReader, type RolloutSpeech } from "./codex-speech.js";

export const codexFormat = defineChatFormat({
  description: "a Codex session",
  isLog: true,
  recognises: (line) => SessionMeta.safeParse(line).success,

  async *extractMessages(records, context) {
    const readLine = createRolloutReader(context.log);
    const readSpeech = createSpeechReader(context.log);
    const readCall = context.sessions && createRolloutCallReader(context.log);
    const findErasure = memoise((stream) => findLastErasure(context, stream));

    async function* takeSpeech(speech: readonly RolloutSpeech[]) {
      for (const { line, ...said } of speech) {
        const { thread, time, folder, branch } = line;
        const { conversation, start } = thread.session;
        const moment = { ...said, kind: said.role, time, folder, branch };
        await context.sessions?.add(context, thread.session, moment);

        const message = { ...said, conversation, time };
        const filed = await fileUnderProject(context, { folder, start }, message);
        // Hooks store only a turn's last reply, so a redaction has not reached the others.
        const project = said.role === "assistant" && "project" in filed && filed.project;
        const stream =
          project && deriveConversationStream(context.caller, { project, conversation });
        yield stream && (time ?? 0) <= (await findErasure(stream))
          ? { skipped: REDACTED_EARLIER }
          : filed;
      }
    }

    for await (const { value } of records) {
      await context.plan.yieldTurn();
      const line = readLine(value);
      if (line === "unreadable") yield UNREADABLE;
      if (typeof line !== "object") continue;
      // A subagent's prompts were written by a model.
      if (!line.thread.isSubagent) yield* takeSpeech(readSpeech(line));
      const call = readCall?.(line);
      if (call) await context.sessions?.add(context, line.thread.session, call);
    }
    yield* takeSpeech(readSpeech());
  },
});
