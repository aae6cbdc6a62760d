import { toLocalDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { buildPath } from "../page.js";
import { IdLink, Meta, Quote, Tag, Time } from "../parts/parts.js";

export type MemoryItem = OutputOf<"list">["items"][number];
export type RelatedItem = NonNullable<MemoryItem["outdated"]>;

export const formatItemText = ({ text, rationale }: MemoryItem) =>
  rationale ? `${text}\nBecause: ${rationale}` : text;

export const ItemLabels = ({ item }: { item: MemoryItem }) => (
  <>
    <Tag is={item.origin} />
    <span>{(item.type ?? item.kind).replace("_", " ")}</span>
    {item.status && item.status !== "active" && <Tag is={item.status} />}
    {item.sensitivity !== "internal" && <Tag is={item.sensitivity} />}
    {item.confidence !== undefined && (
      <span>{Math.min(Math.round(item.confidence * 100), 99)}% confidence</span>
    )}
    {[
      item.speaker ?? item.saidBy?.name ?? item.role,
      item.ref,
      item.scope === "me" ? "all your projects" : undefined,
      item.domain,
      item.endUser && `for ${item.endUser}`,
    ].map((label) => label && <bdi>{label}</bdi>)}
    <Time at={item.time} />
  </>
);

export const Mention = ({ id, text, origin, status }: RelatedItem) => (
  <>
    <IdLink id={id} text={text ?? id} /> <Tag is={origin} />{" "}
    {status !== "active" && <Tag is={status} />}
  </>
);

export const ItemCard = ({ item, isLinked = true }: { item: MemoryItem; isLinked?: boolean }) => (
  <article class="card">
    <Quote text={formatItemText(item)} />
    {item.conflicts?.map((other) => (
      <p class="mark">
        Conflicts with <Mention {...other} />
      </p>
    ))}
    {item.overriddenBy && (
      <p class="mark">
        Overridden here by <Mention {...item.overriddenBy} />
      </p>
    )}
    {item.outdated && (
      <p class="mark">
        Outdated by <Mention {...item.outdated} />
      </p>
    )}
    {item.later && !item.outdated && (
      <p class="mark">
        Older than{" "}
        <IdLink id={item.later.id} text={`a statement of ${toLocalDay(item.later.time)}`} />
      </p>
    )}
    {item.goneFiles?.map(({ path, renamedTo }) => (
      <p class="mark">
        {path} no longer exists{renamedTo && `: it was renamed to ${renamedTo}`}
      </p>
    ))}
    <Meta>
      <ItemLabels item={item} />
      {isLinked && (
        <a class="end" href={buildPath("/memory", item.id)}>
          Details
        </a>
      )}
    </Meta>
  </article>
);
