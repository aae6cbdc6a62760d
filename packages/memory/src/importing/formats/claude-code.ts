import { defineChatFormat, fileUnderProject, NOT_SPEECH, UNREADABLE } from "../chat-format.js";
import { createTranscriptReader } from "./claude-code-transcript.js";

export const claudeCodeFormat = defineChatFormat({
  description: "a Claude Code transcript",
  isLog: true,
  recognises: (line) => "type" in line && ("sessionId" in line || "leafUuid" in line),

  async *extractMessages(records, context) {
    const readLine = createTranscriptReader();
    for await (const { value } of records) {
      const line = readLine(value);
      if (line === "unreadable") yield UNREADABLE;
      else if (line?.text === "") yield NOT_SPEECH;
      else if (line) {
        const { folder, isMidTurn: _, ...said } = line;
        yield fileUnderProject(context, folder, said);
      }
    }
  },
});
