import { defineChatFormat, fileUnderProject, NOT_SPEECH, UNREADABLE } from "../chat-format.js";
import type { ClientSession } from "../sessions/moment.js";
import { createCallReader } from "./claude-code-calls.js";
import { createTranscriptReader } from "./claude-code-transcript.js";

export const claudeCodeFormat = defineChatFormat({
  description: "a Claude Code transcript",
  isLog: true,
  recognises: (line) => "type" in line && ("sessionId" in line || "leafUuid" in line),

  async *extractMessages(records, context) {
    const readLine = createTranscriptReader(context.log);
    const readCalls = context.sessions && createCallReader();
    const sessions = new Map<string, ClientSession>();
    for await (const { value } of records) {
      const line = readLine(value);
      if (line === "unreadable") yield UNREADABLE;
      if (typeof line !== "object") continue;

      const { folder, branch, isMidTurn: _, ...said } = line;
      const { conversation } = said;
      let session = sessions.get(conversation);
      if (!session || (folder && !session.start)) {
        session = { client: "claude-code", conversation, start: folder };
        sessions.set(conversation, session);
        if (folder) context.log?.keepLine();
      }

      const calls = readCalls?.(value);
      for (const call of calls ?? []) await context.sessions?.add(context, session, call);
      if (said.text) {
        await context.sessions?.add(context, session, { ...said, kind: said.role, folder, branch });
        yield fileUnderProject(context, { folder, start: session.start }, said);
      } else if (!calls) yield NOT_SPEECH;
    }
  },
});
