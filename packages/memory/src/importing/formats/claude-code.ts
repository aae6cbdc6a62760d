import { defineChatFormat, fileUnderProject, NOT_SPEECH, UNREADABLE } from "../chat-format.js";
import { createTranscriptReader } from "./claude-code-transcript.js";

export const claudeCodeFormat = defineChatFormat({
  description: "a Claude Code transcript",
  isLog: true,
  recognises: (line) => "type" in line && ("sessionId" in line || "leafUuid" in line),

  async *extractMessages(records, context) {
    const readLine = createTranscriptReader(context.log);
    const starts = new Map<string, string>();
    for await (const { value } of records) {
      const line = readLine(value);
      if (line === "unreadable") yield UNREADABLE;
      else if (line) {
        const { folder, isMidTurn: _, ...said } = line;
        const start = starts.get(said.conversation) ?? folder;
        if (start && !starts.has(said.conversation)) context.log?.keepLine();
        if (start) starts.set(said.conversation, start);
        yield said.text ? fileUnderProject(context, { folder, start }, said) : NOT_SPEECH;
      }
    }
  },
});
