import { chat } from "./chat.js";
import { messages } from "./messages.js";
import { responses } from "./responses.js";

export const PROTOCOLS = { chat, responses, messages };
