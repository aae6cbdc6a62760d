import { randomUUID } from "node:crypto";
import { AgentCard, Message, type SendMessageRequest } from "@a2a-js/sdk";
import {
  ContentTypeNotSupportedError,
  RequestMalformedError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import {
  DefaultRequestHandler,
  JsonRpcTransportHandler,
  ServerCallContext,
  type TaskStore,
  validateVersion,
} from "@a2a-js/sdk/server";
import {
  type Caller,
  Fault,
  limitToAgentOrigin,
  parseJsonObject,
  requirePermission,
} from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import { readText } from "../guards/read-input.js";
import { buildAgentCard } from "./agent-card.js";

/*
 * A question is answered with a message and never a task, so there is no state and any gateway can
 * take the next request.
 */

const NO_TASKS: TaskStore = {
  save: async () => {},
  load: async () => undefined,
  list: async () => ({ tasks: [], nextPageToken: "", pageSize: 0, totalSize: 0 }),
};
const NO_EXECUTOR = { execute: async () => {}, cancelTask: async () => {} };

function refuseStreaming(): never {
  throw new UnsupportedOperationError("An answer is one message. Use SendMessage.");
}

const toRpcError = (id: unknown, error: object) => Response.json({ jsonrpc: "2.0", id, error });

export async function answerA2a(
  keelson: Keelson,
  request: Request,
  { caller, version }: { caller: Caller; version: string },
): Promise<Response> {
  requirePermission(caller, "query");
  const body = await readText(request);
  const call = parseJsonObject(body);
  if (!call) return toRpcError(null, { code: -32700, message: "The body must be a JSON object." });
  const card = AgentCard.fromJSON(buildAgentCard(request, version));
  /** A failure with no JSON-RPC code, which is thrown again to become an HTTP error. */
  let failure: unknown;

  async function sendMessage({ message }: SendMessageRequest): Promise<Message> {
    if (!message?.messageId) throw new RequestMalformedError("message.messageId is required.");
    if (message.taskId) throw new TaskNotFoundError();
    const parts = message.parts.map(({ content }) => content);
    if (parts.some((part) => part?.$case !== "text" && part?.$case !== "data"))
      throw new ContentTypeNotSupportedError();
    const question = parts.flatMap((part) => (part?.$case === "text" ? part.value : [])).join("\n");
    const options = parts.find((part) => part?.$case === "data")?.value;

    const answer = await keelson.host
      .invoke(
        limitToAgentOrigin(caller),
        "ask",
        { question, ...options },
        { signal: request.signal },
      )
      .catch((error) => {
        if (error instanceof Fault && error.kind === "invalid")
          throw new RequestMalformedError(error.message);
        failure = error;
        throw error;
      });
    return Message.fromJSON({
      messageId: randomUUID(),
      contextId: message.contextId || randomUUID(),
      role: "ROLE_AGENT",
      parts: [
        { text: answer.answer },
        { data: JSON.parse(JSON.stringify(answer)), mediaType: "application/json" },
      ],
    });
  }

  const handler = Object.assign(new DefaultRequestHandler(card, NO_TASKS, NO_EXECUTOR), {
    sendMessage,
    sendMessageStream: refuseStreaming,
    resubscribe: refuseStreaming,
  });
  const named =
    request.headers.get("a2a-version") ?? new URL(request.url).searchParams.get("A2A-Version");
  const context = new ServerCallContext({ requestedVersion: named || undefined });
  try {
    validateVersion(context.requestedVersion, card, "JSONRPC");
  } catch (error) {
    return toRpcError(call.id ?? null, JsonRpcTransportHandler.mapToJSONRPCError(error));
  }
  const answer = await new JsonRpcTransportHandler(handler).handle(call, context);
  if (failure) throw failure;
  return Response.json(answer);
}
