import { Instant } from "@keelson/core-contracts";
import { z } from "zod";
import { defineChatFormat, fileUnderProject, NOT_SPEECH } from "../chat-format.js";
import { dropIfInvalid, ForeignId } from "../format.js";

const Start = z.object({
  type: z.literal("session.start"),
  data: z.object({ sessionId: ForeignId, context: dropIfInvalid(z.object({ cwd: z.string() })) }),
});

const Message = z.object({
  type: z.enum(["user.message", "assistant.message"]),
  id: ForeignId,
  timestamp: dropIfInvalid(Instant),
  data: z.object({ content: z.string() }),
});

/** What the agent in VS Code keeps for its hooks. */
export const copilotFormat = defineChatFormat({
  description: "a VS Code agent transcript",
  isLog: true,
  recognises: (line) => Start.safeParse(line).success,

  async *extractMessages(records, context) {
    let session: z.output<typeof Start>["data"] | undefined;
    for await (const { value } of records) {
      const started = Start.safeParse(value).data?.data;
      if (started) context.log?.keepLine("session");
      session = started ?? session;
      const { data: message } = Message.safeParse(value);
      if (!message || !session) continue;

      const {
        id,
        timestamp: time,
        data: { content: text },
      } = message;

      const role = message.type === "user.message" ? "user" : "assistant";
      const said = { id, conversation: session.sessionId, role, time, text } as const;
      yield text ? fileUnderProject(context, { folder: session.context?.cwd }, said) : NOT_SPEECH;
    }
  },
});
