import { allows, defaultProjectOf, ProjectName } from "@keelson/core-contracts";
import type { Context } from "hono";
import { cookiesOf } from "./cookies.js";
import type { Frame } from "./parts/layout.js";
import { ifAllowed, ROOT, type Visit } from "./visit.js";

/** What one request may come to need. Each part is read when it is first asked for, so a form or a poll pays for no frame. */
export interface Stay {
  visit(): Promise<Visit>;
  frame(): Promise<Frame>;
  /** How many items the inbox has. */
  waiting(): Promise<number>;
}

function once<Result>(read: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined;
  return () => {
    result ??= read();
    return result;
  };
}

/** `preferred` is the gateway's own project, for someone who has chosen none. */
export function stayOf(
  context: Context,
  known: Pick<Visit, "keelson" | "caller" | "field" | "fields">,
  csrf: string,
  preferred: string | undefined,
): Stay {
  const { keelson, caller, field } = known;
  const { req } = context;
  const cookies = cookiesOf(context);
  const granted = caller.grant.projects;

  const inbox = once(() => keelson.inbox());
  const waiting = async () => (await ifAllowed(inbox()))?.items.length ?? 0;
  const projects = once(async () => {
    const { projects: used = [] } = (await ifAllowed(keelson.projects())) ?? {};
    return granted === "all" ? used : [...new Set([...used, ...granted])];
  });

  const project = once(async () => {
    const ifOpen = (name: string | undefined) =>
      name && allows(granted, name) ? ProjectName.safeParse(name).data : undefined;
    const asked = field("project");
    if (asked && ifOpen(asked)) cookies.set("project", asked);
    const chosen = ProjectName.safeParse(asked).data ?? ifOpen(cookies.get("project"));
    if (chosen) return chosen;
    const all = await projects();
    return all.find((one) => one === preferred) ?? all[0] ?? preferred ?? defaultProjectOf(caller);
  });

  async function frame(): Promise<Frame> {
    const { pathname, searchParams } = new URL(req.url);
    searchParams.set("project", await project());
    const isPage = req.method === "GET";
    return {
      caller,
      csrf,
      project: await project(),
      projects: await projects(),
      waiting: await waiting(),
      name: (await keelson.whoami()).definition.name,
      here: isPage ? `${pathname}?${searchParams}` : ROOT,
      // The script's own requests must not use it up.
      notice: isPage && !req.header("x-live") ? cookies.take("notice") : undefined,
    };
  }

  return {
    visit: async () => ({ ...known, inbox, id: req.param("id") ?? "", project: await project() }),
    frame: once(frame),
    waiting,
  };
}
