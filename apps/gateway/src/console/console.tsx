import { timingSafeEqual } from "node:crypto";
import { sha256 } from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import { type Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { assets } from "#assets";
import type { GatewayEnv } from "../env.js";
import { gatewayFault } from "../faults.js";
import { readText } from "../guards/read-input.js";
import { toClientFault, toHttpStatus } from "../problem.js";
import { openCookies } from "./cookies.js";
import { healthActions, healthPages } from "./health/health.js";
import { inboxActions, inboxPages } from "./inbox/inbox.js";
import { learningActions, learningPages } from "./learning/learning.js";
import { briefActions, briefPages } from "./memory/brief.js";
import { itemActions, itemPages } from "./memory/item.js";
import { searchActions, searchPages } from "./memory/search.js";
import {
  type Actions,
  buildPath,
  type ConsolePage,
  type Pages,
  parseFields,
  ROOT,
} from "./page.js";
import { createPageLoader, type PageLoader } from "./page-loader.js";
import { renderFaultPage, renderFramelessFault, renderSignInPage } from "./parts/fallback-pages.js";
import { formatBadge, type PageFrame, renderDocument } from "./parts/layout.js";
import { accessActions, accessPages } from "./people/access.js";
import { entityActions, entityPages } from "./people/entities.js";
import { eventPages } from "./runs/events.js";
import { runActions, runPages } from "./runs/runs.js";

const PAGES: Pages = {
  ...inboxPages,
  ...searchPages,
  ...itemPages,
  ...briefPages,
  ...runPages,
  ...eventPages,
  ...entityPages,
  ...accessPages,
  ...learningPages,
  ...healthPages,
};
const ACTIONS: Actions = {
  ...inboxActions,
  ...searchActions,
  ...itemActions,
  ...briefActions,
  ...runActions,
  ...entityActions,
  ...accessActions,
  ...learningActions,
  ...healthActions,
};
const ASSETS = {
  "console.css": "text/css",
  "console.js": "text/javascript",
  "icon.svg": "image/svg+xml",
};

const [NONE, SELF] = [["'none'"], ["'self'"]];
const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    baseUri: NONE,
    frameAncestors: NONE,
    styleSrc: SELF,
    scriptSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    formAction: SELF,
  },
  // With no referrer at all, a browser would send its forms with no origin either.
  referrerPolicy: "same-origin",
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

type RequestContext = Context<GatewayEnv>;

interface ConsoleOptions {
  readonly project?: string;
  readonly onError: (error: unknown) => void;
}

/** Serves the operator's pages. Each page reads and acts through the operations, as the person who has signed in. */
export function createConsole(keelson: Keelson, options: ConsoleOptions) {
  const { sessions } = keelson.host;
  const app = new Hono<GatewayEnv>();
  app.use(HEADERS, async (context, next) => {
    await next();
    if (!context.res.headers.has("cache-control")) context.header("cache-control", "no-store");
  });

  for (const [name, type] of Object.entries(ASSETS))
    app.get(`/assets/${name}`, (context) =>
      context.body(assets[name] ?? "", 200, {
        "content-type": `${type}; charset=utf-8`,
        "cache-control": "max-age=300",
      }),
    );

  const readForm = async (context: RequestContext) =>
    new URLSearchParams(await readText(context.req.raw));
  const show = (context: RequestContext, page: ConsolePage, frame?: PageFrame, status = 200) =>
    context.html(renderDocument(page, frame), status as ContentfulStatusCode);

  const toFault = (context: RequestContext, error: unknown) =>
    toClientFault(context, error, options.onError, "Something went wrong. See the gateway's log.");

  function signIn(context: RequestContext, token: string) {
    openCookies(context).set("session", token);
    return context.redirect(ROOT, 303);
  }

  app.get("/proof/:id{[0-9a-f]{64}}", async (context) =>
    context.text((await sessions.findProof(context.req.param("id"))) ?? ""),
  );
  app.get("/link/:token", async (context) =>
    signIn(context, await sessions.open(context.req.param("token"))),
  );
  app.post("/sign-in", async (context) => {
    const key = (await readForm(context)).get("key")?.trim() ?? "";
    return signIn(
      context,
      await sessions.open(await keelson.authenticate({ channel: "web", key })),
    );
  });

  /**
   * Wraps a handler so that it needs a session, and a form needs its CSRF token. An error is shown
   * as a page of the console.
   */
  const requireSession =
    (respond: (context: RequestContext, loader: PageLoader) => Promise<Response>) =>
    async (context: RequestContext) => {
      const { req } = context;
      const token = openCookies(context).get("session") ?? "";
      const caller = await sessions.findCaller(token);
      const isForm = req.method === "POST";
      const given = parseFields(isForm ? await readForm(context) : new URL(req.url).searchParams);
      const typed = isForm ? ["text", "reason"].flatMap(given.fields).join("\n\n") : "";
      if (!caller) return show(context, renderSignInPage(undefined, typed), undefined, 401);
      context.set("caller", caller);

      const csrf = sha256(`csrf ${token}`);
      const loader = createPageLoader(
        context,
        { keelson: keelson.as(caller), caller, ...given },
        csrf,
        options.project,
      );
      try {
        if (isForm && !isSameSecret(given.field("csrf") ?? "", csrf))
          throw gatewayFault(
            "form_refused",
            "That form is from another session. Go back, reload the page and send it again.",
          );
        return await respond(context, loader);
      } catch (error) {
        const fault = toFault(context, error);
        const page = renderFaultPage(fault, typed, toReturnPath(given.field("back")));
        // If the store is down the frame cannot load either, but the user must still get back the text that they typed.
        const frame = await loader.loadFrame().catch(() => undefined);
        return show(
          context,
          frame ? page : renderFramelessFault(fault, typed),
          frame,
          toHttpStatus(fault),
        );
      }
    };

  for (const [path, page] of Object.entries(PAGES))
    app.get(
      path,
      requireSession(async (context, { loadRequest, loadFrame }) =>
        show(context, await page(await loadRequest()), await loadFrame()),
      ),
    );
  for (const [name, action] of Object.entries(ACTIONS))
    app.post(
      `/do/${name}`,
      requireSession(async (context, loader) => {
        const request = await loader.loadRequest();
        const done = await action(request);
        if ("body" in done) return show(context, done, await loader.loadFrame());
        openCookies(context).set("notice", done.notice.slice(0, 300).replace(/\p{Cs}/gu, ""));
        return context.redirect(done.to ?? toReturnPath(request.field("back")), 303);
      }),
    );
  app.get(
    "/waiting",
    requireSession(async (context, { countWaiting }) =>
      context.json({ waiting: formatBadge(await countWaiting()) }),
    ),
  );
  app.post(
    "/do/sign-out",
    requireSession(async (context) => {
      await sessions.close(openCookies(context).take("session") ?? "");
      return context.redirect(ROOT, 303);
    }),
  );
  app.all(
    "/*",
    requireSession((context) =>
      context.req.path === `${ROOT}/`
        ? Promise.resolve(context.redirect(ROOT))
        : Promise.reject(gatewayFault("route_not_found", "There is no such page.")),
    ),
  );

  app.onError((error, context) => {
    const fault = toFault(context, error);
    return show(context, renderFramelessFault(fault, ""), undefined, toHttpStatus(fault));
  });
  return app;
}

const isSameSecret = (a: string, b: string) =>
  timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));

/** Accepts only a path inside the console, so that a form cannot redirect elsewhere. */
const toReturnPath = (path: string | undefined) =>
  path && /^\/console(?:[/?][!-~]*)?$/.test(path) ? path : buildPath("");
