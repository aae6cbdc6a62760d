import type { Fault } from "@keelson/core-contracts";
import { buildPath, type ConsolePage, ROOT } from "../page.js";
import { Field, Quote } from "./parts.js";

/** Shows the text of a form that failed, so that the user does not lose it. */
const UnsavedText = ({ text }: { text: string }) =>
  text ? (
    <div>
      <p>This was not saved:</p>
      <Quote text={text} />
    </div>
  ) : null;

const Problem = ({ text }: { text: string }) => (
  <p class="notice bad" role="alert">
    {text}
  </p>
);

export const renderSignInPage = (problem?: string, typed = ""): ConsolePage => ({
  title: "Sign in",
  navPath: "",
  body: (
    <>
      {problem && <Problem text={problem} />}
      <UnsavedText text={typed} />
      <form class="card stack" method="post" action={buildPath("/sign-in")}>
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

export const renderFaultPage = (
  { kind, message }: Fault,
  typed: string,
  back: string,
): ConsolePage => ({
  title:
    kind === "not_found" ? "Not found" : kind === "forbidden" ? "Not allowed" : "That did not work",
  navPath: "/none",
  body: (
    <>
      <Problem text={message} />
      <UnsavedText text={typed} />
      <p>
        <a href={back}>Go back</a>
      </p>
    </>
  ),
});

/** Shows a fault when the frame cannot be loaded, as for a revoked key or an unreachable store. */
export const renderFramelessFault = (fault: Fault, typed: string): ConsolePage =>
  ["unauthenticated", "forbidden"].includes(fault.kind)
    ? renderSignInPage(fault.message, typed)
    : renderFaultPage(fault, typed, ROOT);
