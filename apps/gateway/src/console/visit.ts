import { type Caller, Fault } from "@keelson/core-contracts";
import type { Methods, OutputOf } from "@keelson/runtime";
import type { Child } from "hono/jsx";

/** One request of someone who is signed in. All that a page knows, it has from the operations. */
export interface Visit {
  readonly keelson: Methods;
  readonly caller: Caller;
  readonly project: string;
  /** The id in its path. */
  readonly id: string;
  /** A field of its query, or of its form. One that is blank is not there. */
  field(name: string): string | undefined;
  fields(name: string): string[];
  /** Read once, for the page and for the badge. */
  inbox(): Promise<OutputOf<"inbox">>;
}

export function fieldsIn(given: URLSearchParams): Pick<Visit, "field" | "fields"> {
  const fields = (name: string) =>
    given.getAll(name).flatMap((value) => value.replaceAll("\r\n", "\n").trim() || []);
  return { fields, field: (name) => fields(name)[0] };
}

export interface Page {
  readonly title: string;
  /** The path of the page that it stands under in the navigation. */
  readonly under: string;
  /** Of what it shows, where that need not be the one that was chosen. */
  readonly project?: string;
  readonly body: Child;
}

/** What a form leads to: a word on the next page, or a page of its own. */
export type Done = { readonly notice: string; readonly to?: string } | Page;

export type Pages = Readonly<Record<string, (visit: Visit) => Promise<Page>>>;
export type Actions = Readonly<Record<string, (visit: Visit) => Promise<Done>>>;

export const ROOT = "/console";

/** A path in the console, with its ids and its query encoded. */
export function pathTo(
  path: string,
  id?: string,
  query: Record<string, string | undefined> = {},
): string {
  const given = Object.entries(query).filter(
    (entry): entry is [string, string] => entry[1] !== undefined,
  );
  const search = `${new URLSearchParams(given)}`;
  return `${ROOT}${path}${id === undefined ? "" : `/${encodeURIComponent(id)}`}${search && `?${search}`}`;
}

/** For a part of a page that not everyone may see. */
export const ifAllowed = <Output>(reading: Promise<Output>) =>
  reading.catch((error) =>
    error instanceof Fault && error.kind === "forbidden" ? undefined : Promise.reject(error),
  );

/** Memory answers a write that it will not make, where other operations throw. */
export function unlessRejected<Output extends { outcome?: string; reason?: string; note?: string }>(
  output: Output,
): Output {
  if (output.outcome !== "rejected") return output;
  throw new Fault(
    output.reason ?? "permission_denied",
    "forbidden",
    output.note ?? "That was refused.",
  );
}
