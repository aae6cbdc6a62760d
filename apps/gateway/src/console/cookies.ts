import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { ROOT } from "./page.js";

type CookieName = "session" | "project" | "notice";

/**
 * Reads and writes the console's HttpOnly cookies. A browser shares cookies between a host's ports,
 * so each name includes the gateway's port.
 */
export function openCookies(context: Context) {
  const { port, protocol } = new URL(context.req.url);
  const toFullName = (name: CookieName) => `keelson_${name}${port && `_${port}`}`;
  const secure = protocol === "https:" || context.req.header("x-forwarded-proto") === "https";
  const options = { path: ROOT, httpOnly: true, sameSite: "Lax", secure } as const;
  const get = (name: CookieName) => getCookie(context, toFullName(name));
  return {
    get,
    set: (name: CookieName, value: string) => setCookie(context, toFullName(name), value, options),
    take: (name: CookieName) => get(name) && deleteCookie(context, toFullName(name), options),
  };
}
