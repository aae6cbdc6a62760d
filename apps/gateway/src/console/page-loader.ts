import { allows, ProjectName, resolveDefaultProject } from "@keelson/core-contracts";
import type { Context } from "hono";
import { openCookies } from "./cookies.js";
import { ignoreForbidden, type PageRequest, ROOT } from "./page.js";
import type { PageFrame } from "./parts/layout.js";

/**
 * Loads what one request may need. Each part is read on first use, so a form or a poll does not pay
 * for loading the frame.
 */
export interface PageLoader {
  loadRequest(): Promise<PageRequest>;
  loadFrame(): Promise<PageFrame>;
  /** How many items the inbox has. */
  countWaiting(): Promise<number>;
}

function memoize<Result>(read: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined;
  return () => {
    result ??= read();
    return result;
  };
}

/** `preferred` is the gateway's own project, for someone who has chosen none. */
export function createPageLoader(
  context: Context,
  known: Pick<PageRequest, "keelson" | "caller" | "field" | "fields">,
  csrf: string,
  preferred: string | undefined,
): PageLoader {
  const { keelson, caller, field } = known;
  const { req } = context;
  const cookies = openCookies(context);
  const granted = caller.grant.projects;

  const inbox = memoize(() => keelson.inbox());
  const countWaiting = async () => (await ignoreForbidden(inbox()))?.items.length ?? 0;
  const projects = memoize(async () => {
    const { projects: used = [] } = (await ignoreForbidden(keelson.projects())) ?? {};
    return granted === "all" ? used : [...new Set([...used, ...granted])];
  });

  const project = memoize(async () => {
    const ifOpen = (name: string | undefined) =>
      name && allows(granted, name) ? ProjectName.safeParse(name).data : undefined;
    const asked = field("project");
    if (asked && ifOpen(asked)) cookies.set("project", asked);
    const chosen = ProjectName.safeParse(asked).data ?? ifOpen(cookies.get("project"));
    if (chosen) return chosen;
    const all = await projects();
    return (
      all.find((one) => one === preferred) ?? all[0] ?? preferred ?? resolveDefaultProject(caller)
    );
  });

  async function loadFrame(): Promise<PageFrame> {
    const { pathname, searchParams } = new URL(req.url);
    searchParams.set("project", await project());
    const isPage = req.method === "GET";
    return {
      caller,
      csrf,
      project: await project(),
      projects: await projects(),
      waiting: await countWaiting(),
      name: (await keelson.whoami()).definition.name,
      here: isPage ? `${pathname}?${searchParams}` : ROOT,
      // A background poll by `console.js` must not consume the notice.
      notice: isPage && !req.header("x-live") ? cookies.take("notice") : undefined,
    };
  }

  return {
    loadRequest: async () => ({
      ...known,
      inbox,
      id: req.param("id") ?? "",
      project: await project(),
    }),
    loadFrame: memoize(loadFrame),
    countWaiting,
  };
}
