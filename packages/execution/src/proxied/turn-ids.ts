import { createHmac } from "node:crypto";
import {
  canonicalJson,
  readArguments,
  type ToolCall,
  withExactNumbers,
} from "@keelson/core-contracts/internal";

export const keyed = (secret: string, text: string) =>
  createHmac("sha256", secret).update(text).digest("hex").slice(0, 24);

/** Names each message and call by what it says and how often that was said before, so a history that is resent, cut or edited keeps its names. */
export function createNamer(secret: string, run: string) {
  const counts = new Map<string, number>();
  function nameOf(...essence: string[]): string {
    const name = keyed(secret, [run, ...essence].join("\0"));
    const count = counts.get(name) ?? 0;
    counts.set(name, count + 1);
    return `${name}-${count}`;
  }
  // Clients resend a reply with its spacing and its arguments' JSON changed.
  return {
    message: (kind: string, text: string) =>
      nameOf(kind, kind === "assistant" ? text.replace(/\s+/g, "") : text),
    call: (call: ToolCall) =>
      nameOf("call", call.id, call.name, canonicalJson(readArguments(withExactNumbers(call)))),
    result: (key: string, value: unknown) =>
      nameOf("result", key, typeof value === "string" ? value : canonicalJson(value)),
  };
}
export type Namer = ReturnType<typeof createNamer>;
