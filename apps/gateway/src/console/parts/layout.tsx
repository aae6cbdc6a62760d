import { type Caller, isPermitted, type Right } from "@keelson/core-contracts";
import { html } from "hono/html";
import { type Child, createContext, useContext } from "hono/jsx";
import { buildPath, type ConsolePage, ROOT } from "../page.js";

/** The data for the header and navigation that a signed-in person sees around every page. */
export interface PageFrame {
  readonly caller: Caller;
  readonly name: string;
  readonly csrf: string;
  readonly project: string;
  readonly projects: readonly string[];
  readonly waiting: number;
  readonly here: string;
  readonly notice?: string;
}

const FrameContext = createContext<PageFrame | undefined>(undefined);

/**
 * The sections of the navigation. Each has its pages, whether they show one project, and the right
 * that a caller needs to see the section.
 */
const SECTIONS: readonly [
  name: string,
  pages: Readonly<Record<string, string>>,
  isOfProject: boolean,
  needs: Right,
][] = [
  ["Inbox", { "": "Inbox" }, false, "control:status"],
  [
    "Memory",
    { "/memory": "Search", "/brief": "Brief", "/reports": "Reports", "/ask": "Ask" },
    true,
    "memory:read",
  ],
  ["Runs", { "/runs": "Runs", "/events": "Events" }, true, "events:read"],
  ["People", { "/people": "Entities", "/access": "Channels and keys" }, false, "entities:manage"],
  ["Learning", { "/learning": "Learning" }, true, "events:read"],
  ["Health", { "/health": "Health" }, true, "events:read"],
];

export const useProject = () => useContext(FrameContext)?.project;

/** The inbox lists at most 100 items of a kind, so a larger count would not be exact. */
export const formatBadge = (waiting: number) => (waiting > 99 ? "99+" : `${waiting}`);

/** A form that changes something. It carries the session's token, and the page to come back to. */
export function Form({ action, values = {}, children, ...rest }: FormProps) {
  const { csrf, here, project } = useContext(FrameContext) ?? {};
  return (
    <form method="post" action={buildPath(`/do/${action}`)} {...rest}>
      {Object.entries({ csrf, back: here, project, ...values }).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      {children}
    </form>
  );
}

interface FormProps {
  readonly action: string;
  readonly values?: Record<string, string | number | undefined>;
  readonly class?: string;
  readonly id?: string;
  readonly children?: Child;
}

const Brand = () => (
  <a class="brand" href={ROOT}>
    <img src={buildPath("/assets/icon.svg")} alt="" width="24" height="24" />
    Keelson
  </a>
);

function Shell({ page, frame }: { page: ConsolePage; frame: PageFrame }) {
  const [section, pages = {}, isOfProject] = SECTIONS.find(([, own]) => page.navPath in own) ?? [];
  const tabs = Object.entries(pages);
  const project = useProject() ?? "";
  return (
    <div class="shell">
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <header>
        <Brand />
        <nav aria-label="Sections">
          {SECTIONS.filter(([, , , needs]) => isPermitted(frame.caller, needs)).map(
            ([name, own]) => (
              <a
                href={buildPath(Object.keys(own)[0] ?? "")}
                aria-current={name === section ? "page" : undefined}
              >
                {name}
                {name === "Inbox" && (
                  <span id="waiting" class="count" hidden={frame.waiting === 0}>
                    {formatBadge(frame.waiting)}
                  </span>
                )}
              </a>
            ),
          )}
        </nav>
        <Form action="sign-out" class="who">
          <bdi>{frame.name}</bdi>
          <button type="submit" class="plain">
            Sign out
          </button>
        </Form>
      </header>
      <main id="main">
        <div class="heading">
          <h1>{page.title}</h1>
          {isOfProject && (
            <form class="project" action={buildPath(page.navPath)}>
              <label>
                Project
                <select name="project" data-submits>
                  {[...new Set([project, ...frame.projects])].sort().map((one) => (
                    <option value={one} selected={one === project}>
                      {one}
                    </option>
                  ))}
                </select>
              </label>
              <button type="submit">Switch</button>
            </form>
          )}
        </div>
        {tabs.length > 1 && (
          <nav class="tabs" aria-label={section}>
            {tabs.map(([path, name]) => (
              <a
                href={buildPath(path, undefined, { project })}
                aria-current={path === page.navPath ? "page" : undefined}
              >
                {name}
              </a>
            ))}
          </nav>
        )}
        {frame.notice && (
          <p class="notice" role="status">
            {frame.notice}
          </p>
        )}
        {page.body}
      </main>
    </div>
  );
}

/** Renders a whole HTML document. With no frame, the page has no navigation, as for someone who is not signed in. */
export function renderDocument(page: ConsolePage, frame: PageFrame | undefined) {
  return html`<!doctype html>${(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${page.title} · Keelson`}</title>
        <link rel="icon" href={buildPath("/assets/icon.svg")} />
        <link rel="stylesheet" href={buildPath("/assets/console.css")} />
        {frame && <script type="module" src={buildPath("/assets/console.js")} />}
      </head>
      <body>
        <FrameContext.Provider
          value={frame && { ...frame, project: page.project ?? frame.project }}
        >
          {frame ? (
            <Shell page={page} frame={frame} />
          ) : (
            <main class="outside">
              <Brand />
              <h1>{page.title}</h1>
              {page.body}
            </main>
          )}
        </FrameContext.Provider>
      </body>
    </html>
  )}`;
}
