import { toIso, toWallClock } from "@keelson/core-contracts";
import { escapeInvisible } from "@keelson/safety";
import type { Child, JSX } from "hono/jsx";
import { buildPath } from "../page.js";
import { Form, useProject } from "./layout.js";

type ParentProps = { readonly children?: Child };

const TONES: Readonly<Record<string, RegExp>> = {
  good: /^(user|reviewed|active|allow(ed)?|approved|ready|completed|done|verified|success|pass|production|validated)$/,
  warn: /^(external|ask|held|waiting|pending|paused|candidate|degraded|stale|unknown|approval|suspended|private|untrusted|masked)$/,
  bad: /^(deny|denied|failed|failure|fail|refused|rejected|revoked|cancelled|demoted|rolled_back|secret|erased)$/,
  info: /^(agent|running|mediated|shadow|share|testing|prediction|admin|delegate)$/,
};

export const getTone = (word: string) =>
  Object.entries(TONES).find(([, words]) => words.test(word))?.[0] ?? "quiet";

/** A status word such as "allowed" or "failed", coloured by its meaning. */
export const Tag = ({ is, label }: { is: string; label?: string }) => (
  <span class={`tag ${getTone(is)}`}>{label ?? is.replaceAll("_", " ")}</span>
);

/** A time in the gateway's zone, which `console.js` then converts to the reader's. */
export const Time = ({ at }: { at: string | null | undefined }) =>
  at ? (
    <time datetime={at}>
      {toIso(toWallClock(Date.parse(at)))
        .slice(0, 16)
        .replace("T", " ")}
    </time>
  ) : (
    <span class="muted">never</span>
  );

const LONG = 1500;

/** Stored text, set apart from the console's own words. Invisible characters are spelt out. */
export const Quote = ({ text, isCode }: { text: string; isCode?: boolean }) => (
  <pre
    class={isCode ? "quote code" : "quote"}
    tabindex={text.length > LONG || text.split("\n").length > 12 ? 0 : undefined}
  >
    {escapeInvisible(text)}
  </pre>
);

export function indentJson(json: string): string {
  try {
    // A number of 16 digits or more could change if it were parsed and written again.
    return /\d{16}/.test(json) || json.length < 70
      ? json
      : JSON.stringify(JSON.parse(json), null, 2);
  } catch {
    return json;
  }
}

export const truncate = (text: string, length: number) => {
  const characters = [
    ...escapeInvisible(text.slice(0, length * 4))
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > length
    ? `${characters.slice(0, length - 1).join("")}…`
    : characters.join("");
};

export const formatCount = (number: number, thing: string, things = `${thing}s`) =>
  `${number.toLocaleString("en-US")} ${number === 1 ? thing : things}`;

export const Section = ({ title, children }: ParentProps & { title: string }) => (
  <section>
    <h2>{title}</h2>
    {children}
  </section>
);

export const Empty = ({ title, children }: ParentProps & { title: string }) => (
  <div class="empty">
    <strong>{title}</strong>
    <p>{children}</p>
  </div>
);

export const Meta = ({ children }: ParentProps) => <p class="meta">{children}</p>;

/** On a narrow screen each row becomes a card, with its headings beside its cells. */
export const Table = ({ heads, rows }: { heads: readonly string[]; rows: readonly Child[][] }) => (
  <table>
    <thead>
      <tr>
        {heads.map((head) => (
          <th scope="col">{head}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rows.map((row) => (
        <tr>
          {row.map((cell, at) => (
            <td data-head={heads[at]}>
              <div>{cell}</div>
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

export const Facts = ({ of }: { of: Readonly<Record<string, Child>> }) => (
  <dl class="facts">
    {Object.entries(of).map(
      ([name, value]) =>
        (value || value === 0) && (
          <>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </>
        ),
    )}
  </dl>
);

export const Field = ({ label, ...input }: { label: string } & JSX.IntrinsicElements["input"]) => (
  <label class="field">
    {label}
    <input type="text" autocomplete="off" {...input} />
  </label>
);

interface ChoiceProps {
  readonly label: string;
  readonly name: string;
  readonly among: readonly string[];
  readonly value?: string;
  /** The label of the empty option, such as "any". */
  readonly none?: string;
}

export const Choice = ({ label, name, among, value, none }: ChoiceProps) => (
  <label class="field narrow">
    {label}
    <select name={name}>
      {none && <option value="">{none}</option>}
      {among.map((one) => (
        <option value={one} selected={one === value}>
          {one.replaceAll("_", " ")}
        </option>
      ))}
    </select>
  </label>
);

interface ButtonProps extends ParentProps {
  readonly action: string;
  readonly id: string;
  readonly revision?: number;
  readonly tone?: "primary" | "danger";
}

/** A form that is only its button. */
export const ActionButton = ({ action, id, revision, tone, children }: ButtonProps) => (
  <Form action={action} values={{ id, revision }}>
    <button type="submit" class={tone}>
      {children}
    </button>
  </Form>
);

/** A button for an action that cannot be undone, which takes a second click. */
export const Confirm = ({ action, id, label, children }: ButtonProps & { label: string }) => (
  <details class="confirm">
    <summary>{label}</summary>
    <p>{children}</p>
    <ActionButton
      action={action}
      id={id}
      tone="danger"
    >{`Yes, ${label.toLowerCase()}`}</ActionButton>
  </details>
);

export const NextPageLink = ({
  path,
  cursor,
  query,
}: {
  path: string;
  cursor?: string | null;
  query?: Record<string, string | undefined>;
}) =>
  cursor ? (
    <p class="more">
      <a
        class="button"
        rel="next"
        href={buildPath(path, undefined, { ...query, project: useProject(), cursor })}
      >
        Next page
      </a>
    </p>
  ) : null;

/** A GET form that filters a page. It keeps the page's project, even if another tab has switched project since. */
export const Filters = ({ path, children }: ParentProps & { path: string }) => (
  <form class="filters" action={buildPath(path)}>
    <input type="hidden" name="project" value={useProject()} />
    {children}
  </form>
);

const PATHS_BY_ID_PREFIX = {
  run: "/runs",
  mem: "/memory",
  src: "/memory",
  ent: "/people",
  cand: "/promotions",
};

/** An id, as a link if there is a page for it. Stored `text`, or the children, can stand for the id. */
export function IdLink({ id, text, children }: ParentProps & { id: string; text?: string }) {
  const place = PATHS_BY_ID_PREFIX[id.split("_")[0] as keyof typeof PATHS_BY_ID_PREFIX];
  const label = text === undefined ? (children ?? <code>{id}</code>) : <bdi>{text}</bdi>;
  return typeof place === "string" ? (
    <a href={buildPath(place, id)}>{label}</a>
  ) : (
    <span>{label}</span>
  );
}
