import {
  describeSource,
  escapeInvisible,
  explainVerdict,
  listObjections,
  type Objection,
  type Source,
  type Verdict,
} from "@keelson/safety";
import { IdLink, indentJson, Quote, Tag } from "./parts.js";

/** Why a call was stopped, with each suspect value marked in the text that it came from. */
export const Objections = ({ verdict }: { verdict: Verdict | undefined }) => (
  <>
    {(verdict ? listObjections(verdict) : []).map((objection) => (
      <Reason {...objection} />
    ))}
  </>
);

function Reason({ source, change, ...objection }: Objection) {
  return (
    <div class="objection">
      <p>{escapeInvisible(explainVerdict(objection))}</p>
      {source && <SourceQuote lead="Found in" source={source} />}
      {source?.earlier && <SourceQuote lead="Which had it from" source={source.earlier} />}
      {change && (
        <div class="sides">
          <div>
            <p class="meta">The tool as it was</p>
            <Quote text={indentJson(change.before)} isCode />
          </div>
          <div>
            <p class="meta">As it is now</p>
            <Quote text={indentJson(change.after)} isCode />
          </div>
        </div>
      )}
    </div>
  );
}

function SourceQuote({ lead, source }: { lead: string; source: Source }) {
  const { quote, kind, id, origin, decoded } = source;
  return (
    <figure>
      <figcaption class="meta">
        <span>
          {lead}{" "}
          {kind === "memory" && id ? (
            <IdLink id={id}>a memory</IdLink>
          ) : (
            describeSource({ ...source, earlier: undefined })
          )}
          {decoded && ", encoded"}
        </span>
        <Tag is={origin} />
      </figcaption>
      {quote && (
        <pre class="quote">
          {escapeInvisible(quote.before)}
          <mark>{escapeInvisible(quote.match)}</mark>
          {escapeInvisible(quote.after)}
        </pre>
      )}
    </figure>
  );
}
