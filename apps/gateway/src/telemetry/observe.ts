import { randomUUID } from "node:crypto";
import type { AnsweredRequest } from "@keelson/model-proxy";
import type { MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import type { Env } from "../env.js";

/** One request that has ended. It has no key, header, query or text of the request's in it. */
export interface Served {
  readonly requestId: string;
  readonly method: string;
  /** The route's pattern, and never the path as it was sent. */
  readonly route: string;
  readonly status: number;
  readonly ms: number;
  readonly fault?: string;
  readonly keyId?: string;
  readonly run?: string;
  readonly model?: Pick<AnsweredRequest, "api" | "outcome" | "usage" | "verdicts"> & {
    readonly name?: string;
    readonly provider?: string;
  };
}

export type Observer = (served: Served, traceparent: string | undefined) => void;

export const observe =
  (observers: readonly Observer[], onError: (error: unknown) => void): MiddlewareHandler<Env> =>
  async (context, next) => {
    const [started, requestId] = [performance.now(), randomUUID()];
    await next();
    const { req, res } = context;
    res.headers.set("x-keelson-request", requestId);
    const { status } = res;
    const patterns = matchedRoutes(context).map(({ path }) => path);
    const route = patterns.findLast((path) => !path.endsWith("*")) ?? patterns.at(-1) ?? "";
    const run = res.headers.get("x-keelson-run") ?? undefined;

    function tell() {
      const { caller, fault, answered } = context.var as Partial<Env["Variables"]>;
      const served: Served = {
        requestId,
        method: req.method,
        route,
        status,
        ms: Math.round((performance.now() - started) * 100) / 100,
        fault,
        keyId: caller?.keyId,
        run,
        model: answered && {
          api: answered.api,
          name: answered.model,
          provider: answered.route,
          outcome: answered.outcome,
          usage: answered.usage,
          verdicts: answered.verdicts,
        },
      };
      for (const observer of observers) observer(served, req.header("traceparent"));
    }
    // The client does not wait for this.
    (context.var.ended ?? new Promise((resolve) => setImmediate(resolve)))
      .then(tell)
      .catch(onError);
  };
