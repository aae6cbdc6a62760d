import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { ROOT } from "./visit.js";

type Name = "session" | "project" | "notice";

/** A browser shares cookies between a host's ports, so each gateway names its own for its port. No script can read them. */
export function cookiesOf(context: Context) {
  const { port, protocol } = new URL(context.req.url);
  const nameOf = (name: Name) => `keelson_${name}${port && `_${port}`}`;
  const secure = protocol === "https:" || context.req.header("x-forwarded-proto") === "https";
  const options = { path: ROOT, httpOnly: true, sameSite: "Lax", secure } as const;
  const get = (name: Name) => getCookie(context, nameOf(name));
  return {
    get,
    set: (name: Name, value: string) => setCookie(context, nameOf(name), value, options),
    take: (name: Name) => get(name) && deleteCookie(context, nameOf(name), options),
  };
}
