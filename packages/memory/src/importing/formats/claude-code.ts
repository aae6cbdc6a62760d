import { chatFormat, heardIn, NOT_SPEECH, UNREADABLE } from "../chat-format.js";
import { createTranscriptReader } from "./claude-code-transcript.js";
import { dropIfInvalid } from "../format.js";

export const claudeCodeFormat = chatFormat({
  description: "a Claude Code transcript",
  isLog: true,
  recognises: (line) => "type" in line && ("sessionId" in line || "leafUuid" in line),

  async *messagesIn(records, context) {
    const readLine = createTranscriptReader();
    for await (const { value } of records) {
      const line = readLine(value);
      if (line === "unreadable") yield UNREADABLE;
      else if (line?.text === "") yield NOT_SPEECH;
      else if (line) {
        const { folder, isMidTurn: _, ...said } = line;
        yield heardIn(context, folder, said);
      }
    }
  },
});
