import { isPersonalProject, SYSTEM_PROJECT } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import type { Child } from "hono/jsx";
import { Evidence } from "../learning/candidate.js";
import {
  formatItemText,
  ItemLabels,
  type MemoryItem,
  type RelatedItem,
} from "../memory/item-card.js";
import type { PageRequest } from "../page.js";
import { Objections } from "../parts/objections.js";
import { IdLink, indentJson, Meta, Quote, Tag, Time } from "../parts/parts.js";

type InboxEntry = OutputOf<"inbox">["items"][number];

const KINDS: Readonly<Record<InboxEntry["kind"], [label: string, yes: string, no: string]>> = {
  call: ["Held call", "Approve once", "Decline"],
  result: ["Withheld result", "Release to the model", "Keep withheld"],
  question: ["A workflow asks", "Go on", "Stop"],
  outcome: ["Unknown outcome", "It took effect", "It did not: try again"],
  memory: ["Memory to review", "Accept", "Reject"],
  promotion: ["Promotion", "Try on a share of runs", "Decline"],
};

const WAIT_REASONS: Readonly<Record<NonNullable<MemoryItem["waiting"]>, string>> = {
  proposed: "Its writer may only propose",
  project_update: "It changes the project's goal or state",
  changes_trusted: "It changes what a person said",
  conflicts_with_trusted: "It seems to contradict what a person said",
  sensitive_domain: "Its subject is sensitive",
  personal: "It would reach all your projects",
  consolidation: "It would stand for several that say the same",
};

interface CardProps {
  readonly item: InboxEntry;
  readonly title: Child;
  readonly revision?: number;
  /** Answers other than yes and no, each with its button's label. */
  readonly others?: Readonly<Record<string, string>>;
  readonly foot?: Child;
  readonly children: Child;
}

function Card({ item, title, revision, others = {}, foot, children }: CardProps) {
  const { id, kind, project, time, expiresAt } = item;
  const what = [kind, id, revision].join(" ").trim();
  const [label, yes, no] = KINDS[kind];
  return (
    <article class="card waiting" data-item={what} tabindex={-1} aria-labelledby={`title-${id}`}>
      <div class="top">
        {kind !== "outcome" && !others.replace && (
          <input type="checkbox" name="chosen" value={what} aria-labelledby={`title-${id}`} />
        )}
        <h2 id={`title-${id}`}>
          <Tag is={kind === "promotion" ? "shadow" : "held"} label={label} /> {title}
        </h2>
      </div>
      {children}
      {others.replace && <p class="muted">Accept alone keeps both, marked as in conflict.</p>}
      <Meta>
        <bdi>
          {project === SYSTEM_PROJECT || isPersonalProject(project) ? "every project" : project}
        </bdi>
        <Time at={time} />
        {expiresAt && (
          <span>
            lapses <Time at={expiresAt} />
          </span>
        )}
        {foot}
      </Meta>
      <div class="buttons">
        <button type="submit" class="primary" name="one" value={`yes ${what}`} data-answer="a">
          {yes}
        </button>
        {Object.entries(others).map(([answer, words]) => (
          <button type="submit" name="one" value={`${answer} ${what}`}>
            {words}
          </button>
        ))}
        <button type="submit" name="one" value={`no ${what}`} data-answer="d">
          {no}
        </button>
      </div>
    </article>
  );
}

async function renderHoldCard({ keelson }: PageRequest, item: InboxEntry) {
  const hold = await keelson.held({ id: item.id });
  const { tool, arguments: given, verdict, text, actor, endUser, run, folder, offers } = hold;
  const foot = (
    <>
      <span>
        by <IdLink id={actor} />
        {endUser && (
          <>
            {" "}
            for <bdi>{endUser}</bdi>
          </>
        )}
      </span>
      {folder && <bdi>{folder}</bdi>}
      <IdLink id={run}>Its run</IdLink>
    </>
  );
  return (
    <Card
      item={item}
      title={tool && <code>{tool}</code>}
      foot={foot}
      others={{
        ...(offers?.conversation && { conversation: "Allow in this conversation" }),
        ...(offers && { always: "Always allow this" }),
      }}
    >
      {item.kind === "outcome" && <p>{item.summary}</p>}
      {given !== undefined && <Quote text={indentJson(given)} isCode />}
      <Objections verdict={verdict} />
      {offers?.conversation && (
        <p class="muted">
          “Allow in this conversation” allows <bdi>{offers.conversation}</bdi>.
        </p>
      )}
      {offers && (
        <p class="muted">
          “Always allow this” allows <bdi>{offers.always}</bdi>.
        </p>
      )}
      {text !== undefined && <Quote text={text} />}
    </Card>
  );
}

const OtherMemory = ({ lead, id, text, origin }: RelatedItem & { lead: string }) => (
  <div>
    <Meta>
      <IdLink id={id}>{lead}</IdLink>
      <Tag is={origin} />
    </Meta>
    <Quote text={text ?? "You may not read it."} />
  </div>
);

async function renderMemoryCard({ keelson }: PageRequest, waiting: InboxEntry) {
  const { item, writtenBy } = await keelson.explain({ id: waiting.id });
  if (!item) return null;
  const { conflicts = [], replaces = [] } = item;
  const others =
    conflicts.length > 0
      ? { replace: "Accept, and retire the other", compatible: "Both are true" }
      : undefined;
  const foot = (
    <>
      <span>
        by <IdLink id={writtenBy} />
      </span>
      <IdLink id={item.id}>Edit or trace it</IdLink>
    </>
  );
  return (
    <Card
      item={waiting}
      title={item.waiting && WAIT_REASONS[item.waiting]}
      revision={item.revision}
      others={others}
      foot={foot}
    >
      <div class="sides">
        <div>
          <Meta>
            <span>Proposed</span>
            <ItemLabels item={item} />
          </Meta>
          <Quote text={formatItemText(item)} />
        </div>
        {conflicts.map((other) => (
          <OtherMemory lead="Conflicts with" {...other} />
        ))}
        {replaces.map((other) => (
          <OtherMemory lead="Would replace" {...other} />
        ))}
      </div>
    </Card>
  );
}

async function renderPromotionCard({ keelson }: PageRequest, item: InboxEntry) {
  const candidate = await keelson.promotionShow({ id: item.id });
  return (
    <Card
      item={item}
      title={<bdi>{candidate.summary}</bdi>}
      foot={<IdLink id={item.id}>Its history</IdLink>}
    >
      <Evidence {...candidate} />
    </Card>
  );
}

export const renderCard = (request: PageRequest, item: InboxEntry) =>
  (item.kind === "memory"
    ? renderMemoryCard
    : item.kind === "promotion"
      ? renderPromotionCard
      : renderHoldCard)(request, item);
