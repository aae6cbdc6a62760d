import { timingSafeEqual } from "node:crypto";
import {
  allows,
  type Caller,
  defaultProjectOf,
  ProjectName,
  sha256,
} from "@keelson/core-contracts";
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
import { faultPage, signInPage } from "./parts/outside.js";
import { accessActions, accessPages } from "./people/access.js";
import { entityActions, entityPages } from "./people/entities.js";
import { eventPages } from "./runs/events.js";
import { runActions, runPages } from "./runs/runs.js";
import {
  type Actions,
  ifAllowed,
  type Page,
  type Pages,
  pathTo,
  ROOT,
  type Visit,
} from "./visit.js";

const PAGES: Pages = {
  ...{ ...inboxPages, ...searchPages, ...itemPages, ...briefPages, ...runPages, ...eventPages },
  ...{ ...entityPages, ...accessPages, ...learningPages, ...healthPages },
};
const ACTIONS: Actions = {
  ...{ ...inboxActions, ...searchActions, ...itemActions, ...briefActions, ...runActions },
  ...{ ...entityActions, ...accessActions, ...learningActions, ...healthActions },
};
const ASSETS = {
  "console.css": "text/css",
  "console.js": "text/javascript",
  "icon.svg": "image/svg+xml",
};

const [NONE, SELF] = [["'none'"], ["'self'"]];
const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    ...{ defaultSrc: NONE, baseUri: NONE, frameAncestors: NONE },
    ...{ styleSrc: SELF, scriptSrc: SELF, imgSrc: SELF, connectSrc: SELF, formAction: SELF },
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
  const { sessions } = keelson;
  const app = new Hono<Env>();
  app.use(HEADERS, async (context, next) => {
    await next();
    if (!context.res.headers.has("cache-control")) context.header("cache-control", "no-store");
  });

  for (const [name, type] of Object.entries(ASSETS))
    app.get(`/assets/${name}`, (context) =>
      context.body(assets[name] ?? "", 200, {
        ...{ "content-type": `${type}; charset=utf-8`, "cache-control": "max-age=300" },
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
    (respond: (context: Context<Env>, visit: Visit, frame: Frame) => Promise<Response>) =>
    async (context: Context<Env>) => {
      const { req } = context;
      const cookies = cookiesOf(context);
      const token = cookies.get("session") ?? "";
      const caller = await sessions.callerOf(token);
      const given = req.method === "POST" ? await formOf(context) : new URL(req.url).searchParams;
      const fields = (name: string) =>
        given.getAll(name).flatMap((value) => value.replaceAll("\r\n", "\n").trim() || []);
      const field = (name: string) => fields(name)[0];
      const typed = req.method === "POST" ? ["text", "reason"].flatMap(fields).join("\n\n") : "";
      if (!caller) return show(context, signInPage(undefined, typed), undefined, 401);
      context.set("caller", caller);

      const frame = await frameFor(context, caller, token, field("project"));
      try {
        if (
          req.method === "POST" &&
          !timingSafeEqual(
            Buffer.from(sha256(field("csrf") ?? "")),
            Buffer.from(sha256(frame.csrf)),
          )
        )
          throw gatewayFault(
            "form_refused",
            "That form is from another session. Go back, reload the page and send it again.",
          );
        const visit = {
          keelson: keelson.as(caller),
          caller,
          project: frame.project,
          id: req.param("id") ?? "",
          field,
          fields,
        };
        return await respond(context, visit, frame);
      } catch (error) {
        const fault = sayable(context, error);
        return show(
          context,
          faultPage(fault, typed, backFrom(field("back"))),
          frame,
          statusOf(fault),
        );
      }
    };

  async function frameFor(
    context: Context<Env>,
    caller: Caller,
    token: string,
    asked: string | undefined,
  ): Promise<Frame> {
    const [cookies, methods] = [cookiesOf(context), keelson.as(caller)];
    const { projects: used = [] } = (await ifAllowed(methods.projects())) ?? {};
    const { items = [] } = (await ifAllowed(methods.inbox())) ?? {};
    const granted = caller.grant.projects;
    const projects = granted === "all" ? used : [...new Set([...used, ...granted])];
    const ifOpen = (name: string | undefined) =>
      name && allows(granted, name) ? ProjectName.safeParse(name).data : undefined;
    if (ifOpen(asked)) cookies.set("project", asked ?? "");
    const project =
      ProjectName.safeParse(asked).data ??
      ifOpen(cookies.get("project")) ??
      projects.find((one) => one === options.project) ??
      projects[0] ??
      options.project ??
      defaultProjectOf(caller);
    const { pathname, searchParams } = new URL(context.req.url);
    searchParams.set("project", project);
    return {
      ...{ caller, project, projects, waiting: items.length, csrf: sha256(`csrf ${token}`) },
      name: (await methods.whoami()).definition.name,
      here: context.req.method === "GET" ? `${pathname}?${searchParams}` : ROOT,
      // The script's own requests must not use it up.
      notice:
        context.req.method === "GET" && !context.req.header("x-live")
          ? cookies.take("notice")
          : undefined,
    };
  }

  for (const [path, page] of Object.entries(PAGES))
    app.get(
      path,
      signedIn(async (context, visit, frame) => show(context, await page(visit), frame)),
    );
  for (const [name, action] of Object.entries(ACTIONS))
    app.post(
      `/do/${name}`,
      signedIn(async (context, visit, frame) => {
        const done = await action(visit);
        if ("body" in done) return show(context, done, frame);
        cookiesOf(context).set("notice", done.notice.slice(0, 300).replace(/\p{Cs}/gu, ""));
        return context.redirect(done.to ?? backFrom(visit.field("back")), 303);
      }),
    );
  app.get(
    "/waiting",
    signedIn(async (context, _, { waiting }) => context.json({ waiting: badgeOf(waiting) })),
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
    const isKeptOut = ["unauthenticated", "forbidden"].includes(fault.kind);
    return show(
      context,
      isKeptOut ? signInPage(fault.message) : faultPage(fault, "", ROOT),
      undefined,
      statusOf(fault),
    );
  });
  return app;
}

/** Only ever to a page of the console. */
const backFrom = (path: string | undefined) =>
  path && /^\/console(?:[/?][!-~]*)?$/.test(path) ? path : pathTo("");
