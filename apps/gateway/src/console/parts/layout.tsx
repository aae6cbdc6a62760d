import type { Caller } from "@keelson/core-contracts";
import { isPermitted, type Right } from "@keelson/core-contracts";
import { html } from "hono/html";
import { type Child, createContext, useContext } from "hono/jsx";
import { type Page, pathTo, ROOT } from "../visit.js";

/** What stands around every page, for someone who is signed in. */
export interface Frame {
  readonly caller: Caller;
  readonly name: string;
  readonly csrf: string;
  readonly project: string;
  readonly projects: readonly string[];
  readonly waiting: number;
  readonly here: string;
  readonly notice?: string;
}

const FrameContext = createContext<Frame | undefined>(undefined);

/** Each with its pages, whether those show one project, and what it takes to be offered them. */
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

/** The inbox lists a hundred of a kind, so beyond that it cannot count. */
export const badgeOf = (waiting: number) => (waiting > 99 ? "99+" : `${waiting}`);

/** A form that changes something. It carries the session's token, and the page to come back to. */
export function Form({ action, values = {}, children, ...rest }: FormProps) {
  const { csrf, here, project } = useContext(FrameContext) ?? {};
  return (
    <form method="post" action={pathTo(`/do/${action}`)} {...rest}>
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
    <img src={pathTo("/assets/icon.svg")} alt="" width="24" height="24" />
    Keelson
  </a>
);

function Shell({ page, frame }: { page: Page; frame: Frame }) {
  const [section, pages = {}, isOfProject] = SECTIONS.find(([, own]) => page.under in own) ?? [];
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
                href={pathTo(Object.keys(own)[0] ?? "")}
                aria-current={name === section ? "page" : undefined}
              >
                {name}
                {name === "Inbox" && (
                  <span id="waiting" class="count" hidden={frame.waiting === 0}>
                    {badgeOf(frame.waiting)}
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
            <form class="project" action={pathTo(page.under)}>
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
                href={pathTo(path, undefined, { project })}
                aria-current={path === page.under ? "page" : undefined}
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

/** With no frame, nobody is signed in. */
export function documentOf(page: Page, frame: Frame | undefined) {
  return html`<!doctype html>${(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${page.title} · Keelson`}</title>
        <link rel="icon" href={pathTo("/assets/icon.svg")} />
        <link rel="stylesheet" href={pathTo("/assets/console.css")} />
        {frame && <script type="module" src={pathTo("/assets/console.js")} />}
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
