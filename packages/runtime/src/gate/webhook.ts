import { getErrorCode, withTimeout } from "@keelson/core-contracts";
import type { RowChange } from "@keelson/database";
import type { JobType } from "@keelson/jobs";
import { defineJob } from "@keelson/jobs";
import { z } from "zod";
import type { Stores } from "../assembly/stores.js";
import type { GatewayConfig } from "../config/gateway.js";
import { runtimeFault } from "../faults.js";

const TIMEOUT_MS = 10_000;

export interface HoldWebhook {
  readonly job: JobType;
  /** The change that queues a hold to be posted. It goes in the transaction that journals the hold. */
  draftPost(hold: { id: string; run: string }): RowChange;
}

/** Posts each hold, with a Standard Webhooks signature. A job retries while the receiver is down. */
export function createWebhook(
  { jobs, now }: Pick<Stores, "jobs" | "now">,
  { url, secret: given }: NonNullable<GatewayConfig["webhook"]>,
  onError?: (error: unknown) => void,
): HoldWebhook {
  async function sign(id: string, body: string) {
    const { Webhook } = await import("standardwebhooks");
    const secret = typeof given === "string" ? given : given();
    const signer = secret.startsWith("whsec_")
      ? new Webhook(secret)
      : new Webhook(Buffer.from(secret), { format: "raw" });
    const time = new Date(now());
    return {
      "webhook-id": id,
      "webhook-timestamp": `${Math.floor(time.getTime() / 1000)}`,
      "webhook-signature": signer.sign(id, time, body),
    };
  }

  const job = defineJob({
    kind: "gateway.webhook",
    payload: z.looseObject({ id: z.string() }),
    // A little over an hour, by when the hold has lapsed.
    maxAttempts: 13,
    async run(data, { signal }) {
      const body = JSON.stringify({ type: "call.held", data });
      const headers = { "content-type": "application/json", ...(await sign(data.id, body)) };
      const problem = await withTimeout(TIMEOUT_MS, signal, (limited) =>
        fetch(url, { method: "POST", headers, body, redirect: "error", signal: limited }),
      ).then(
        async (response) => {
          await response.body?.cancel();
          return response.ok ? undefined : `answered ${response.status}`;
        },
        (error) => `cannot be reached (${getErrorCode(error.cause) ?? error.name})`,
      );
      if (!problem) return;
      const error = runtimeFault("webhook_failed", `The webhook ${problem}, for ${data.id}.`);
      if (!signal.aborted) onError?.(error);
      throw error;
    },
  });
  return {
    job,
    draftPost: (hold) => jobs.draftEnqueue(job, { ...hold }, { subject: hold.run }),
  };
}
