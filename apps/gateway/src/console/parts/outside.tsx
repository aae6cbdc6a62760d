import type { Fault } from "@keelson/core-contracts";
import { type Page, pathTo } from "../visit.js";
import { Field, Quote } from "./parts.js";

export const signInPage = (problem?: string): Page => ({
  ...{ title: "Sign in", under: "" },
  body: (
    <>
      {problem && (
        <p class="notice bad" role="alert">
          {problem}
        </p>
      )}
      <form class="card stack" method="post" action={pathTo("/sign-in")}>
        <Field
          label="A person's key"
          name="key"
          type="password"
          required
          autocomplete="current-password"
        />
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
      <p class="muted">
        On the gateway's machine, <code>keelson console</code> opens a page that is signed in
        already. For a key, run <code>keelson key create NAME --profile reviewer</code>. An agent's
        key cannot sign in.
      </p>
    </>
  ),
});

/** What was typed is given back, so that none of it is lost. */
export const faultPage = (
  { kind, message }: Fault,
  typed: string | undefined,
  back: string,
): Page => ({
  title:
    kind === "not_found" ? "Not found" : kind === "forbidden" ? "Not allowed" : "That did not work",
  under: "/none",
  body: (
    <>
      <p class="notice bad" role="alert">
        {message}
      </p>
      {typed && (
        <>
          <p>You had written:</p>
          <Quote text={typed} />
        </>
      )}
      <p>
        <a href={back}>Go back</a>
      </p>
    </>
  ),
});
