import type { OutputOf } from "@keelson/runtime";
import { Form } from "../parts/layout.js";
import { Act, Facts, Field, Ref, Section, short, Table, Tag, Time } from "../parts/parts.js";
import {
  type Actions,
  type Page,
  type Pages,
  pathTo,
  unlessRejected,
  type Visit,
} from "../visit.js";
import { type Item, ItemCard, Mention } from "./item-card.js";

const TITLES = { memory: "A memory", passage: "A document", message: "A message" };

async function itemPage({ keelson, id }: Visit): Promise<Page> {
  const { item, status, history, sources, witnesses, supersedes, citedBy } = await keelson.explain({
    id,
  });
  return {
    title: TITLES[item?.kind ?? "memory"],
    under: "/memory",
    project: item?.project,
    body: (
      <>
        {item ? (
          <ItemCard item={item} isLinked={false} />
        ) : (
          <p>
            It is <Tag is={status} />, so its words are not shown.
          </p>
        )}
        <Changes
          id={id}
          item={item}
          revision={history.at(-1)?.revision}
          canUndo={!item || history.length > 1}
        />
        {history.length > 0 && (
          <Section title="History">
            <Table
              heads={["When", "Change", "By", "Words and reason"]}
              rows={history.toReversed().map(({ time, action, actor, origin, text, reason }) => [
                <Time at={time} />,
                action,
                <>
                  <Ref id={actor} /> <Tag is={origin} />
                </>,
                <>
                  {text && (
                    <div>
                      <bdi>{text}</bdi>
                    </div>
                  )}
                  {reason && <bdi class="muted">{reason}</bdi>}
                </>,
              ])}
            />
          </Section>
        )}
        {sources.length > 0 && (
          <Section title="It rests on">
            {sources.map((source) => (
              <ItemCard item={source} />
            ))}
          </Section>
        )}
        {witnesses.length > 1 && (
          <Section title="Borne out by">
            <Table
              heads={["When", "Who", "Counts"]}
              rows={witnesses.map(({ time, actor, origin, run, counts }) => [
                <Time at={time} />,
                <>
                  <Ref id={run ?? actor} /> <Tag is={origin} />
                </>,
                counts ? "yes" : "not independent",
              ])}
            />
          </Section>
        )}
        {Object.entries({ "It replaced": supersedes, "What rests on it": citedBy }).map(
          ([title, others]) =>
            others.length > 0 && (
              <Section title={title}>
                {others.map((other) => (
                  <p>
                    <Mention {...other} />
                  </p>
                ))}
              </Section>
            ),
        )}
      </>
    ),
  };
}

interface Changeable {
  readonly id: string;
  readonly item?: Item;
  /** The one that is shown, so that a change that came since is not undone unseen. */
  readonly revision?: number;
  readonly canUndo: boolean;
}

function Changes({ id, item, revision, canUndo }: Changeable) {
  const isOpen =
    item?.kind === "memory" && ["active", "stale", "candidate"].includes(item.status ?? "");
  return (
    <div class="changes">
      {isOpen && (
        <details>
          <summary>Correct</summary>
          <Form
            action="correct"
            class="stack"
            values={{ id, revision: item.revision, status: item.status }}
          >
            <label class="field">
              What it should say
              <textarea name="text" rows={3} required>
                {item.text}
              </textarea>
            </label>
            <Field label="Why" name="reason" />
            <button type="submit" class="primary">
              Save the correction
            </button>
          </Form>
        </details>
      )}
      <details>
        <summary>Redact</summary>
        <Form action="redact" class="stack" values={{ id }}>
          <p>This erases it and its copies for good. You see what would go first.</p>
          <Field label="Why it must go" name="reason" required />
          <button type="submit">Preview</button>
        </Form>
      </details>
      {item && item.kind !== "message" && (
        <Act action="forget" id={id} revision={revision}>
          Forget
        </Act>
      )}
      {canUndo && (
        <Act action="undo" id={id} revision={revision}>
          {item ? "Undo the last change" : "Bring it back"}
        </Act>
      )}
    </div>
  );
}

const amounts = (counts: Readonly<Record<string, number>> = {}) =>
  Object.entries(counts)
    .map(([kind, number]) => `${kind} (${number})`)
    .join(", ");

const previewPage = (
  id: string,
  reason: string,
  { erased, masked, preview = [] }: OutputOf<"redact">,
): Page => ({
  title: "Redact this?",
  under: "/memory",
  body: (
    <>
      <p class="notice warn">
        Nothing has changed yet. What is erased cannot be brought back. Paraphrases and lone values,
        such as an address in a call, stay.
      </p>
      <Facts
        of={{ "To be erased": amounts(erased), "To have words blacked out": amounts(masked) }}
      />
      <Table
        heads={["Fate", "Record"]}
        rows={preview.map(({ fate, text }) => [<Tag is={fate} />, <bdi>{short(text, 200)}</bdi>])}
      />
      <Form action="redact" class="buttons" values={{ id, reason, confirm: "yes" }}>
        <button type="submit" class="danger">
          Erase for good
        </button>
        <a class="button" href={pathTo("/memory", id)}>
          Keep it
        </a>
      </Form>
    </>
  ),
});

export const itemPages: Pages = { "/memory/:id": itemPage };

const managing =
  (action: "forget" | "undo", notice: string) =>
  async ({ keelson, field, fields }: Visit) => {
    const revision = Number(field("revision")) || undefined;
    unlessRejected(await keelson.manage({ action, ids: fields("id"), revision }));
    return { notice };
  };

export const itemActions: Actions = {
  forget: managing("forget", "Forgotten. It is recalled no more, and can be brought back."),
  undo: managing("undo", "Undone."),

  async correct({ keelson, field }) {
    const action = field("status") === "candidate" ? "edit" : "correct";
    const change = {
      id: field("id") ?? "",
      text: field("text"),
      reason: field("reason"),
      revision: Number(field("revision")),
    };
    const { outcome } = unlessRejected(await keelson.correct({ ...change, action }));
    return {
      notice: outcome === "committed" ? "Corrected." : "The correction waits for a reviewer.",
    };
  },

  async redact({ keelson, field }) {
    const [id = "", reason = "", confirm] = [
      field("id"),
      field("reason"),
      field("confirm") === "yes",
    ];
    const redacted = unlessRejected(await keelson.redact({ ids: [id], reason, confirm }));
    return confirm
      ? { notice: `Redacted. ${redacted.note}`, to: pathTo("/memory") }
      : previewPage(id, reason, redacted);
  },
};
