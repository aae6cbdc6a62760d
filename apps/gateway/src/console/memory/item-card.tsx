import type { OutputOf } from "@keelson/runtime";
import { Meta, Quote, Ref, Tag, Time } from "../parts/parts.js";
import { pathTo } from "../visit.js";

export type Item = OutputOf<"list">["items"][number];
export type Related = NonNullable<Item["outdated"]>;

export const wordsOf = ({ text, rationale }: Item) =>
  rationale ? `${text}\nBecause: ${rationale}` : text;

export const ItemLabels = ({ item }: { item: Item }) => (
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
      item.domain,
      item.endUser && `for ${item.endUser}`,
    ].map((label) => label && <bdi>{label}</bdi>)}
    <Time at={item.time} />
  </>
);

export const Mention = ({ id, text, origin, status }: Related) => (
  <>
    <Ref id={id}>
      <bdi>{text ?? id}</bdi>
    </Ref>{" "}
    <Tag is={origin} /> {status !== "active" && <Tag is={status} />}
  </>
);

export const ItemCard = ({ item, isLinked = true }: { item: Item; isLinked?: boolean }) => (
  <article class="card">
    <Quote text={wordsOf(item)} />
    {item.conflicts?.map((other) => (
      <p class="mark">
        Conflicts with <Mention {...other} />
      </p>
    ))}
    {item.outdated && (
      <p class="mark">
        Outdated by <Mention {...item.outdated} />
      </p>
    )}
    <Meta>
      <ItemLabels item={item} />
      {isLinked && (
        <a class="end" href={pathTo("/memory", item.id)}>
          Details
        </a>
      )}
    </Meta>
  </article>
);
