import type { OutputOf } from "@keelson/runtime";
import { escapeInvisible } from "@keelson/safety";
import { Tag } from "../parts/parts.js";

type MacroDetails = OutputOf<"macroShow">;
type MacroOutline = MacroDetails["outline"];

/** Each call at this depth, with the deeper ones that follow it. */
function Branches({ calls, depth }: { calls: MacroOutline; depth: number }) {
  const starts = calls.flatMap((call, at) => (call.depth === depth ? at : []));
  if (starts.length === 0) return null;
  return (
    <ul>
      {calls.map(({ tool, how, shape, asks }, at) =>
        starts.includes(at) ? (
          <li>
            <div class={`call ${shape}`}>
              <code>{tool}</code>{" "}
              {shape !== "once" && (
                <Tag is="agent" label={shape === "each" ? "for each" : "until done"} />
              )}{" "}
              {asks && <Tag is="held" label="writes" />}
              <p>{escapeInvisible(how)}</p>
            </div>
            <Branches
              calls={calls.slice(
                at + 1,
                starts.find((next) => next > at),
              )}
              depth={depth + 1}
            />
          </li>
        ) : null,
      )}
    </ul>
  );
}

export const MacroDiagram = ({ after, outline }: MacroDetails) => (
  <div class="diagram">
    <div class="call trigger">
      <code>{after}</code> <span class="muted">called by the model</span>
    </div>
    <Branches calls={outline} depth={0} />
  </div>
);
