import { randomUUID } from "node:crypto";
import type { Allowed } from "@keelson/core-contracts";
import type { AnsweredRequest } from "@keelson/model-proxy";
import type { MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import type { GatewayEnv } from "../env.js";

/** A record of one request that has ended, for a log. It holds no key, header, query or text from the request. */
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

export type RequestObserver = (
  served: Served,
  /** `projects` is the one project of a request that a model answered, and otherwise all that its caller could reach. */
  about: { traceparent?: string; projects: Allowed<string> },
) => void;

export const observeRequests =
  (
    observers: readonly RequestObserver[],
    onError: (error: unknown) => void,
  ): MiddlewareHandler<GatewayEnv> =>
  async (context, next) => {
    const [started, requestId] = [performance.now(), randomUUID()];
    await next();
    const { req, res } = context;
    res.headers.set("x-keelson-request", requestId);
    const { status } = res;
    const patterns = matchedRoutes(context).map(({ path }) => path);
    const route = patterns.findLast((path) => !path.endsWith("*")) ?? patterns.at(-1) ?? "";
    const run = res.headers.get("x-keelson-run") ?? undefined;

    function notify() {
      const { caller, fault, answered, project } = context.var as Partial<GatewayEnv["Variables"]>;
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
      const projects = project === undefined ? (caller?.grant.projects ?? "all") : [project];
      for (const observer of observers)
        observer(served, { traceparent: req.header("traceparent"), projects });
    }
    // The observers run after the response has ended, so the client does not wait for them.
    (context.var.ended ?? new Promise((resolve) => setImmediate(resolve)))
      .then(notify)
      .catch(onError);
  };
