import { createHmac } from "node:crypto";
import { type Clock, codeOf, withTimeout } from "@keelson/core-contracts/internal";
import { defineJob } from "@keelson/jobs";
import { z } from "zod";
import type { GatewayConfig } from "../config/gateway.js";
import { runtimeFault } from "../faults.js";

const TIMEOUT_MS = 10_000;

/** Tells of a held call, signed as Standard Webhooks are. A job, so that it outlasts a receiver that is down. */
export const webhookJob = (
  { url, secret: given }: NonNullable<GatewayConfig["webhook"]>,
  now: Clock,
  onError?: (error: unknown) => void,
) =>
  defineJob({
    kind: "gateway.webhook",
    payload: z.looseObject({ id: z.string() }),
    // A little over an hour, by when the hold has lapsed.
    maxAttempts: 13,
    async run(data, { signal }) {
      const body = JSON.stringify({ type: "call.held", data });
      const timestamp = Math.floor(now() / 1000);
      const secret = typeof given === "string" ? given : given();
      const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice(6), "base64") : secret;
      const signature = createHmac("sha256", key)
        .update(`${data.id}.${timestamp}.${body}`)
        .digest("base64");
      const headers = {
        "content-type": "application/json",
        "webhook-id": data.id,
        "webhook-timestamp": `${timestamp}`,
        "webhook-signature": `v1,${signature}`,
      };
      const trouble = await withTimeout(TIMEOUT_MS, signal, (limited) =>
        fetch(url, { method: "POST", headers, body, redirect: "error", signal: limited }),
      ).then(
        async (response) => {
          await response.body?.cancel();
          return response.ok ? undefined : `answered ${response.status}`;
        },
        (error) => `cannot be reached (${codeOf(error.cause) ?? error.name})`,
      );
      if (!trouble) return;
      const error = runtimeFault("webhook_failed", `The webhook ${trouble}, for ${data.id}.`);
      if (!signal.aborted) onError?.(error);
      throw error;
    },
  });
