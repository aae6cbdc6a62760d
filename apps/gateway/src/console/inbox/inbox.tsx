import { coreFault, Fault } from "@keelson/core-contracts";
import { isClientSafe } from "../../problem.js";
import {
  type Actions,
  type ConsolePage,
  type PageRequest,
  type Pages,
  ROOT,
  throwIfRejected,
} from "../page.js";
import { Form } from "../parts/layout.js";
import { Empty, formatCount, NextPageLink } from "../parts/parts.js";
import { renderCard } from "./cards.js";

const PAGE_SIZE = 20;

async function renderInboxPage(request: PageRequest): Promise<ConsolePage> {
  const { items } = await request.inbox();
  // The cursor names an item instead of an offset, so a page keeps its items while earlier ones are answered.
  const toCursor = ({ time, id }: (typeof items)[number]) => `${time} ${id}`;
  const rest = items
    .filter((item) => toCursor(item) >= (request.field("cursor") ?? ""))
    .sort((a, b) => (toCursor(a) < toCursor(b) ? -1 : 1));
  const next = rest[PAGE_SIZE];
  const cards = [];
  // An item that someone answers while the page is rendering is left out.
  for (const item of rest.slice(0, PAGE_SIZE))
    cards.push(
      await renderCard(request, item).catch((error) =>
        error instanceof Fault && error.kind === "not_found" ? null : Promise.reject(error),
      ),
    );

  return {
    title: "Inbox",
    navPath: "",
    body: (
      <Form action="answer" id="inbox">
        {/* Enter presses a form's first button, which must not approve anything. This button does nothing outside a dialog. */}
        <button type="submit" formmethod="dialog" hidden>
          Nothing
        </button>
        <div class="bulk">
          <label>
            <input type="checkbox" id="select-all" aria-label="Select all" /> All
          </label>
          <button type="submit" name="all" value="yes">
            Approve selected
          </button>
          <button type="submit" name="all" value="no">
            Decline selected
          </button>
          <span class="keys muted">
            <kbd>j</kbd> <kbd>k</kbd> move, <kbd>x</kbd> select, <kbd>a</kbd> approve, <kbd>d</kbd>{" "}
            decline
          </span>
        </div>
        <div id="items">{cards}</div>
        <p id="announcer" class="unseen" role="status" />
        {rest.length === 0 && items.length > 0 ? (
          <Empty title="This page is answered">
            <a href={ROOT}>Earlier items still wait.</a>
          </Empty>
        ) : (
          <Empty title="Nothing waits for you">
            Held calls, withheld results, memories to review and promotions appear here as they
            come. You can leave this page open.
          </Empty>
        )}
        <NextPageLink path="" cursor={next && toCursor(next)} />
      </Form>
    ),
  };
}

/** `what` is "KIND ID". For a memory, the revision that was shown follows. Returns what has been allowed beyond one call. */
async function answerItem(
  { keelson }: PageRequest,
  answer: string,
  what: string,
): Promise<string | undefined> {
  const [kind, id = "", revision] = what.split(" ");
  const isYes = answer !== "no";
  if (kind === "memory") {
    const conflicts = answer === "replace" || answer === "compatible" ? answer : undefined;
    throwIfRejected(
      await keelson.review({
        action: isYes ? "accept" : "reject",
        ids: [id],
        revision: Number(revision),
        conflicts,
      }),
    );
  } else if (kind === "promotion")
    await (isYes ? keelson.promotionApprove({ id }) : keelson.promotionDecline({ id }));
  else if (kind === "outcome") await keelson.settle({ id, outcome: isYes ? "done" : "not-done" });
  else if (isYes) {
    const longer = { always: answer === "always", conversation: answer === "conversation" };
    return (await keelson.approve({ id, ...longer })).allowed;
  } else await keelson.decline({ id });
  return undefined;
}

function describeAnswer(answer: string, what: string, allowed?: string): string {
  if (what.startsWith("outcome")) return "Noted. The run goes on.";
  if (answer === "no") return "Declined.";
  if (answer === "replace") return "Approved. The other memory is retired.";
  if (allowed)
    return `Approved. That allows ${allowed}. To take it back: keelson allowances revoke`;
  return what.startsWith("call")
    ? "Approved. It runs once, when its workflow goes on or its agent makes it again."
    : "Approved.";
}

export const inboxPages: Pages = { "/": renderInboxPage };

export const inboxActions: Actions = {
  async answer(request) {
    const [, answer = request.field("all") ?? "", one] =
      /^(\w+) (.+)$/.exec(request.field("one") ?? "") ?? [];
    if (!["yes", "no", "conversation", "always", "replace", "compatible"].includes(answer))
      throw coreFault("invalid_input", "The form has no answer in it.");
    if (one)
      return answerItem(request, answer, one).then((allowed) => ({
        notice: describeAnswer(answer, one, allowed),
      }));

    // Whether a call took effect is a fact about that call, so it is never answered in bulk.
    const chosen = request.fields("chosen").filter((what) => !what.startsWith("outcome"));
    const problems: string[] = [];
    for (const what of chosen)
      await answerItem(request, answer, what).catch((error) =>
        isClientSafe(error) ? problems.push(error.message) : Promise.reject(error),
      );
    const done = `${answer === "no" ? "Declined" : "Approved"} ${formatCount(chosen.length - problems.length, "item")}.`;
    const left =
      problems.length > 0 ? ` ${problems.length} could not be answered. ${problems[0]}` : "";
    return { notice: chosen.length > 0 ? done + left : "Select some items first." };
  },
};
