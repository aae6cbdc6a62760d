import type * as OAuth from "./oauth.js";

/**
 * Signs in to an MCP server by OAuth, and saves the tokens in `server.oauth.file`. Returns false if
 * the server asks for no sign-in. The MCP SDK is loaded only when this is called.
 */
export const signIn: typeof OAuth.signIn = async (...given) =>
  (await import("./oauth.js")).signIn(...given);
