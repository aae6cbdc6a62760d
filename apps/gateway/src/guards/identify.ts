import type { Keelson } from "@keelson/runtime";
import type { HonoRequest, MiddlewareHandler } from "hono";
import type { GatewayEnv } from "../env.js";
import { gatewayFault } from "../faults.js";
import { customerOf } from "./customer.js";
import { parsePerson } from "./person.js";

/** It comes first, so that a stranger's body is never read. */
export const identify =
  (keelson: Keelson, project: string | undefined): MiddlewareHandler<GatewayEnv> =>
  async (context, next) => {
    const key = keyOf(context.req);
    const headers = context.req.header();
    const credential = { channel: "api", key, person: parsePerson(headers) };
    const holder = await keelson.host.identify(credential, { project });
    const { caller, conversation } = customerOf(holder, headers);
    context.set("caller", caller);
    context.set("key", key);
    context.set("conversation", conversation);
    await next();
    context.res.headers.set("cache-control", "no-store");
  };

function keyOf(request: HonoRequest): string {
  const bearer = /^Bearer +(\S+)$/i.exec(request.header("authorization") ?? "")?.[1];
  const key = bearer ?? request.header("x-api-key");
  if (key) return key;
  throw gatewayFault("key_missing", "Send a key, as Authorization: Bearer KEY or as x-api-key.");
}
