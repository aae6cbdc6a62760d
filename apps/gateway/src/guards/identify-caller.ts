import type { Keelson } from "@keelson/runtime";
import type { HonoRequest, MiddlewareHandler } from "hono";
import type { GatewayEnv } from "../env.js";
import { gatewayFault } from "../faults.js";
import { narrowToCustomer } from "./customer.js";
import { parsePerson } from "./person.js";

/** Authenticates a request's key. This runs before the body is read, so a stranger's body never is. */
export const identifyCaller =
  (keelson: Keelson, project: string | undefined): MiddlewareHandler<GatewayEnv> =>
  async (context, next) => {
    const key = requireKey(context.req);
    const headers = context.req.header();
    const credential = { channel: "api", key, person: parsePerson(headers) };
    const holder = await keelson.host.identify(credential, { project });
    const { caller, conversation } = narrowToCustomer(holder, headers);
    context.set("caller", caller);
    context.set("key", key);
    context.set("conversation", conversation);
    await next();
    context.res.headers.set("cache-control", "no-store");
  };

function requireKey(request: HonoRequest): string {
  const bearer = /^Bearer +(\S+)$/i.exec(request.header("authorization") ?? "")?.[1];
  const key = bearer ?? request.header("x-api-key");
  if (key) return key;
  throw gatewayFault("key_missing", "Send a key, as Authorization: Bearer KEY or as x-api-key.");
}
