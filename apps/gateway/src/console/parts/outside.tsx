import type { Fault } from "@keelson/core-contracts";
import { type Page, pathTo, ROOT } from "../visit.js";
import { Field, Quote } from "./parts.js";

/** What was typed is given back, so that none of it is lost. */
const Typed = ({ text }: { text: string }) =>
  text ? (
    <div>
      <p>This was not saved:</p>
      <Quote text={text} />
    </div>
  ) : null;

export const signInPage = (problem?: string, typed = ""): Page => ({
  title: "Sign in",
  under: "",
  body: (
    <>
      {problem && (
        <p class="notice bad" role="alert">
          {problem}
        </p>
      )}
      <Typed text={typed} />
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

export const faultPage = ({ kind, message }: Fault, typed: string, back: string): Page => ({
  title:
    kind === "not_found" ? "Not found" : kind === "forbidden" ? "Not allowed" : "That did not work",
  under: "/none",
  body: (
    <>
      <p class="notice bad" role="alert">
        {message}
      </p>
      <Typed text={typed} />
      <p>
        <a href={back}>Go back</a>
      </p>
    </>
  ),
});

/** For a fault that leaves no frame to show it in. */
export const outsidePage = (fault: Fault, typed: string): Page =>
  ["unauthenticated", "forbidden"].includes(fault.kind)
    ? signInPage(fault.message, typed)
    : faultPage(fault, typed, ROOT);
