import { createHmac } from "node:crypto";
import type { Clock } from "@keelson/core-contracts";
import { defineJob } from "@keelson/jobs";
import { z } from "zod";
import type { GatewayConfig } from "../config/gateway.js";

const TIMEOUT_MS = 10_000;

/** Tells of a held call, signed as Standard Webhooks are. A job, so that it outlasts a receiver that is down. */
export const webhookJob = (
  { url, secret: given }: NonNullable<GatewayConfig["webhook"]>,
  now: Clock,
) =>
  defineJob({
    kind: "gateway.webhook",
    payload: z.looseObject({ id: z.string() }),
    maxAttempts: 10,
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
      const response = await fetch(url, {
        method: "POST",
        headers,
        body,
        redirect: "error",
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
      });
      await response.body?.cancel();
      if (!response.ok) throw new Error(`The webhook answered ${response.status}.`);
    },
  });
