import { chat } from "./chat.js";
import { messages } from "./messages.js";
import { responses } from "./responses.js";

/** OpenAI's Chat Completions and Responses, and Anthropic's Messages. */
export const PROTOCOLS = { chat, responses, messages };
