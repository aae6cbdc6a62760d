import { parseJsonObject, pause, readReplyText } from "@keelson/core-contracts";
import { z } from "zod";
import type { UserInteraction } from "./interaction.js";

export const DISCORD_API = "https://discord.com/api/v10";

const ATTEMPTS = 4;
const MAX_REPLY_BYTES = 100_000;
const RateLimitBody = z.object({ retry_after: z.number().max(60) });

/** Puts a late answer in the place of "thinking…". The interaction's own token allows that for 15 minutes. */
export async function deliverLateReply(
  { api, version }: { api: string; version: string },
  { application_id, token }: UserInteraction,
  message: object,
): Promise<void> {
  const path = `webhooks/${application_id}/${encodeURIComponent(token)}/messages/@original`;
  for (let attempt = 1; ; attempt += 1) {
    const signal = AbortSignal.timeout(10_000);
    const response = await fetch(`${api.replace(/\/$/, "")}/${path}`, {
      method: "PATCH",
      headers: {
        "content-type": "application/json",
        "user-agent": `DiscordBot (keelson, ${version})`,
      },
      body: JSON.stringify(message),
      redirect: "error",
      signal,
    }).catch(() => undefined);
    const text =
      response && (await readReplyText(response, MAX_REPLY_BYTES, signal).catch(() => ""));
    const body = parseJsonObject(text ?? "");
    if (response?.ok) return;

    // Discord answers 404 until it has received the deferred response that this one replaces.
    const { status = 503 } = response ?? {};
    const mayPass = status === 404 || status === 429 || status >= 500;
    // The URL contains the interaction's token, so the error does not quote it.
    if (!mayPass || attempt === ATTEMPTS)
      throw new Error(
        `Discord did not take an answer: ${response ? `status ${status}` : "it cannot be reached"}.`,
      );
    await pause((RateLimitBody.safeParse(body).data?.retry_after ?? attempt / 2) * 1000);
  }
}
