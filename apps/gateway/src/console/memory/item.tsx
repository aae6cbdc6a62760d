import type { OutputOf } from "@keelson/runtime";
import {
  type Actions,
  buildPath,
  type ConsolePage,
  type PageRequest,
  type Pages,
  throwIfRejected,
} from "../page.js";
import { Form } from "../parts/layout.js";
import {
  ActionButton,
  Facts,
  Field,
  IdLink,
  Section,
  Table,
  Tag,
  Time,
  truncate,
} from "../parts/parts.js";
import { ItemCard, type MemoryItem, Mention } from "./item-card.js";

const TITLES = {
  memory: "A memory",
  passage: "A document",
  message: "A message",
  work: "A record of work",
};

async function renderItemPage({ keelson, id }: PageRequest): Promise<ConsolePage> {
  const { item, status, history, sources, witnesses, supersedes, citedBy } = await keelson.explain({
    id,
  });
  return {
    title: TITLES[item?.kind ?? "memory"],
    navPath: "/memory",
    project: item?.scope ? undefined : item?.project,
    body: (
      <>
        {item ? (
          <ItemCard item={item} isLinked={false} />
        ) : (
          <p>
            It is <Tag is={status} />, so its words are not shown.
          </p>
        )}
        <ItemActions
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
                  <IdLink id={actor} /> <Tag is={origin} />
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
                  <IdLink id={run ?? actor} /> <Tag is={origin} />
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

interface ItemActionsProps {
  readonly id: string;
  readonly item?: MemoryItem;
  /** The revision on the page, so that a later change is not undone without being seen. */
  readonly revision?: number;
  readonly canUndo: boolean;
}

function ItemActions({ id, item, revision, canUndo }: ItemActionsProps) {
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
            {(item.rationale || item.type === "decision") && (
              <label class="field">
                Because (change or clear this if it no longer holds)
                <textarea name="rationale" rows={2}>
                  {item.rationale}
                </textarea>
              </label>
            )}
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
      {item && item.kind !== "message" && item.kind !== "work" && (
        <ActionButton action="forget" id={id} revision={revision}>
          Forget
        </ActionButton>
      )}
      {canUndo && (
        <ActionButton action="undo" id={id} revision={revision}>
          {item ? "Undo the last change" : "Bring it back"}
        </ActionButton>
      )}
    </div>
  );
}

const formatAmounts = (counts: Readonly<Record<string, number>> = {}) =>
  Object.entries(counts)
    .map(([kind, number]) => `${kind} (${number})`)
    .join(", ");

const renderRedactionPreview = (
  id: string,
  reason: string,
  {
    erased,
    masked,
    kept = {},
    projects = [],
    files = [],
    people = [],
    preview = [],
  }: OutputOf<"redact">,
): ConsolePage => ({
  title: "Redact this?",
  navPath: "/memory",
  body: (
    <>
      <p class="notice warn">
        Nothing has changed yet. What is erased cannot be brought back. Paraphrases and lone values,
        such as an address in a call, stay.
      </p>
      <Facts
        of={{
          "To be erased": formatAmounts(erased),
          "To have words blacked out": formatAmounts(masked),
          Projects: projects.join(", "),
          People: people.join(", "),
          Files: files.join(", "),
          "Copies that stay": Object.entries(kept)
            .map(([project, count]) => `${count} in ${project}`)
            .join(", "),
        }}
      />
      <Table
        heads={["Fate", "Record", "Why it stays"]}
        rows={preview.map(({ fate, text, why }) => [
          <Tag is={fate} />,
          <bdi>{truncate(text, 200)}</bdi>,
          why?.replaceAll("_", " ") ?? "",
        ])}
      />
      <Form action="redact" class="buttons" values={{ id, reason, confirm: "yes" }}>
        <button type="submit" class="danger">
          Erase for good
        </button>
        <a class="button" href={buildPath("/memory", id)}>
          Keep it
        </a>
      </Form>
    </>
  ),
});

export const itemPages: Pages = { "/memory/:id": renderItemPage };

const createManageAction =
  (action: "forget" | "undo", notice: string) =>
  async ({ keelson, field, fields }: PageRequest) => {
    const revision = Number(field("revision")) || undefined;
    throwIfRejected(await keelson.manage({ action, ids: fields("id"), revision }));
    return { notice };
  };

export const itemActions: Actions = {
  forget: createManageAction(
    "forget",
    "Forgotten. It is recalled no more, and can be brought back.",
  ),
  undo: createManageAction("undo", "Undone."),

  async correct({ keelson, field }) {
    const action = field("status") === "candidate" ? "edit" : "correct";
    const change = {
      id: field("id") ?? "",
      text: field("text"),
      rationale: field("rationale") ?? "",
      reason: field("reason"),
      revision: Number(field("revision")),
    };
    const { outcome } = throwIfRejected(await keelson.correct({ ...change, action }));
    return {
      notice: outcome === "committed" ? "Corrected." : "The correction waits for a reviewer.",
    };
  },

  async redact({ keelson, field }) {
    const [id = "", reason = ""] = [field("id"), field("reason")];
    const confirm = field("confirm") === "yes";
    const redacted = throwIfRejected(await keelson.redact({ ids: [id], reason, confirm }));
    return confirm
      ? { notice: `Redacted. ${redacted.note}`, to: buildPath("/memory") }
      : renderRedactionPreview(id, reason, redacted);
  },
};
