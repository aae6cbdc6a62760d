import type * as OAuth from "./oauth.js";

/** The SDK is loaded only by whoever reaches a server. */
export const signIn: typeof OAuth.signIn = async (...given) =>
  (await import("./oauth.js")).signIn(...given);
