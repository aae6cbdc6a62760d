import { type Caller, Fault } from "@keelson/core-contracts";
import type { Methods, OutputOf } from "@keelson/runtime";
import type { Child } from "hono/jsx";

/** One request from a signed-in person. A page gets all of its data through `keelson`'s operations. */
export interface PageRequest {
  readonly keelson: Methods;
  readonly caller: Caller;
  readonly project: string;
  /** The `:id` in the request's path, or an empty string. */
  readonly id: string;
  /** Reads a field of the query string or the form. A blank field counts as absent. */
  field(name: string): string | undefined;
  fields(name: string): string[];
  /** Reads the inbox once for both the page and the badge. */
  inbox(): Promise<OutputOf<"inbox">>;
}

export function parseFields(given: URLSearchParams): Pick<PageRequest, "field" | "fields"> {
  const fields = (name: string) =>
    given.getAll(name).flatMap((value) => value.replaceAll("\r\n", "\n").trim() || []);
  return { fields, field: (name) => fields(name)[0] };
}

export interface ConsolePage {
  readonly title: string;
  /** The path of the navigation entry that this page belongs to. */
  readonly navPath: string;
  /** The project of what the page shows, where that can differ from the selected project. */
  readonly project?: string;
  readonly body: Child;
}

/** What a form leads to: a redirect with a notice, or a page of its own. */
export type ActionResult = { readonly notice: string; readonly to?: string } | ConsolePage;

export type Pages = Readonly<Record<string, (request: PageRequest) => Promise<ConsolePage>>>;
export type Actions = Readonly<Record<string, (request: PageRequest) => Promise<ActionResult>>>;

/** An action that passes the form's `id` to one operation, and then shows a notice. */
export const createIdAction =
  (notice: string, act: (keelson: Methods, id: string) => Promise<unknown>) =>
  ({ keelson, field }: PageRequest) =>
    act(keelson, field("id") ?? "").then(() => ({ notice }));

/** The page of a list that starts at the offset in `cursor`, and the next page's cursor. */
export function slicePage<Item>(all: readonly Item[], size: number, cursor = "") {
  const from = Number.parseInt(cursor, 10) || 0;
  return {
    items: all.slice(from, from + size),
    next: from + size < all.length ? `${from + size}` : null,
  };
}

export const ROOT = "/console";

/** A path in the console, with its ids and its query encoded. */
export function buildPath(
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

/** Resolves to undefined if the caller is forbidden, for a part of a page that not everyone may see. */
export const ignoreForbidden = <Output>(reading: Promise<Output>) =>
  reading.catch((error) =>
    error instanceof Fault && error.kind === "forbidden" ? undefined : Promise.reject(error),
  );

/** Memory returns a rejected write as a value, where other operations throw. This turns the rejection into a fault. */
export function throwIfRejected<
  Output extends { outcome?: string; reason?: string; note?: string },
>(output: Output): Output {
  if (output.outcome !== "rejected") return output;
  throw new Fault(
    output.reason ?? "permission_denied",
    "forbidden",
    output.note ?? "That was refused.",
  );
}
