import { timingSafeEqual } from "node:crypto";
import { sha256 } from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import { type Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { assets } from "#assets";
import type { Env } from "../env.js";
import { gatewayFault } from "../faults.js";
import { readText } from "../guards/read-input.js";
import { faultFor, statusOf } from "../problem.js";
import { cookiesOf } from "./cookies.js";
import { healthActions, healthPages } from "./health/health.js";
import { inboxActions, inboxPages } from "./inbox/inbox.js";
import { learningActions, learningPages } from "./learning/learning.js";
import { briefActions, briefPages } from "./memory/brief.js";
import { itemActions, itemPages } from "./memory/item.js";
import { searchActions, searchPages } from "./memory/search.js";
import { badgeOf, documentOf, type Frame } from "./parts/layout.js";
import { faultPage, outsidePage, signInPage } from "./parts/outside.js";
import { accessActions, accessPages } from "./people/access.js";
import { entityActions, entityPages } from "./people/entities.js";
import { eventPages } from "./runs/events.js";
import { runActions, runPages } from "./runs/runs.js";
import { type Stay, stayOf } from "./stay.js";
import { type Actions, fieldsIn, type Page, type Pages, pathTo, ROOT } from "./visit.js";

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

interface Options {
  readonly project?: string;
  readonly onError: (error: unknown) => void;
}

/** The operator's pages. Each reads and acts through the operations, as the person who has signed in. */
export function createConsole(keelson: Keelson, options: Options) {
  const { sessions } = keelson.host;
  const app = new Hono<Env>();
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

  const formOf = async (context: Context<Env>) =>
    new URLSearchParams(await readText(context.req.raw));
  const show = (context: Context<Env>, page: Page, frame?: Frame, status = 200) =>
    context.html(documentOf(page, frame), status as ContentfulStatusCode);

  const sayable = (context: Context<Env>, error: unknown) =>
    faultFor(context, error, options.onError, "Something went wrong. See the gateway's log.");

  function signIn(context: Context<Env>, token: string) {
    cookiesOf(context).set("session", token);
    return context.redirect(ROOT, 303);
  }

  app.get("/proof/:id{[0-9a-f]{64}}", async (context) =>
    context.text((await sessions.proofFor(context.req.param("id"))) ?? ""),
  );
  app.get("/link/:token", async (context) =>
    signIn(context, await sessions.open(context.req.param("token"))),
  );
  app.post("/sign-in", async (context) => {
    const key = (await formOf(context)).get("key")?.trim() ?? "";
    return signIn(
      context,
      await sessions.open(await keelson.authenticate({ channel: "web", key })),
    );
  });

  /** Whatever goes wrong for someone who is signed in is told inside the console. */
  const signedIn =
    (respond: (context: Context<Env>, stay: Stay) => Promise<Response>) =>
    async (context: Context<Env>) => {
      const { req } = context;
      const token = cookiesOf(context).get("session") ?? "";
      const caller = await sessions.callerOf(token);
      const isForm = req.method === "POST";
      const given = fieldsIn(isForm ? await formOf(context) : new URL(req.url).searchParams);
      const typed = isForm ? ["text", "reason"].flatMap(given.fields).join("\n\n") : "";
      if (!caller) return show(context, signInPage(undefined, typed), undefined, 401);
      context.set("caller", caller);

      const csrf = sha256(`csrf ${token}`);
      const stay = stayOf(
        context,
        { keelson: keelson.as(caller), caller, ...given },
        csrf,
        options.project,
      );
      try {
        if (isForm && !areEqual(given.field("csrf") ?? "", csrf))
          throw gatewayFault(
            "form_refused",
            "That form is from another session. Go back, reload the page and send it again.",
          );
        return await respond(context, stay);
      } catch (error) {
        const fault = sayable(context, error);
        const page = faultPage(fault, typed, backFrom(given.field("back")));
        // If the store is down there is no frame either, and what was typed still has to be given back.
        const frame = await stay.frame().catch(() => undefined);
        return show(context, frame ? page : outsidePage(fault, typed), frame, statusOf(fault));
      }
    };

  for (const [path, page] of Object.entries(PAGES))
    app.get(
      path,
      signedIn(async (context, { visit, frame }) =>
        show(context, await page(await visit()), await frame()),
      ),
    );
  for (const [name, action] of Object.entries(ACTIONS))
    app.post(
      `/do/${name}`,
      signedIn(async (context, stay) => {
        const visit = await stay.visit();
        const done = await action(visit);
        if ("body" in done) return show(context, done, await stay.frame());
        cookiesOf(context).set("notice", done.notice.slice(0, 300).replace(/\p{Cs}/gu, ""));
        return context.redirect(done.to ?? backFrom(visit.field("back")), 303);
      }),
    );
  app.get(
    "/waiting",
    signedIn(async (context, { waiting }) => context.json({ waiting: badgeOf(await waiting()) })),
  );
  app.post(
    "/do/sign-out",
    signedIn(async (context) => {
      await sessions.close(cookiesOf(context).take("session") ?? "");
      return context.redirect(ROOT, 303);
    }),
  );
  app.all(
    "/*",
    signedIn((context) =>
      context.req.path === `${ROOT}/`
        ? Promise.resolve(context.redirect(ROOT))
        : Promise.reject(gatewayFault("route_not_found", "There is no such page.")),
    ),
  );

  app.onError((error, context) => {
    const fault = sayable(context, error);
    return show(context, outsidePage(fault, ""), undefined, statusOf(fault));
  });
  return app;
}

const areEqual = (a: string, b: string) =>
  timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));

/** Only ever to a page of the console. */
const backFrom = (path: string | undefined) =>
  path && /^\/console(?:[/?][!-~]*)?$/.test(path) ? path : pathTo("");
