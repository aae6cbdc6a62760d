import { html } from "hono/html";
import type { Child } from "hono/jsx";

const [WIDTH, HEIGHT, FOOT] = [300, 96, 16];

interface ChartProps {
  readonly title: string;
  /** Oldest first. */
  readonly points: readonly (readonly [label: string, value: number])[];
  readonly headline: string;
  /** The top of the scale, where that is not the highest value. */
  readonly top?: number;
  /** Shown instead of the chart when every value is zero. */
  readonly children: Child;
}

/**
 * A bar chart that starts at zero. Each bar has its value as a tooltip, and the chart's label lists
 * them all for a screen reader.
 */
export function Chart({ title, points, headline, top, children }: ChartProps) {
  const highest = Math.max(0, ...points.map(([, value]) => value));
  const step = WIDTH / Math.max(points.length, 14);
  const said = points.map(([label, value]) => `${label}: ${value.toLocaleString("en-US")}`);
  return (
    <figure class="card chart">
      <figcaption>
        {title}
        {highest > 0 && <strong>{headline}</strong>}
      </figcaption>
      {highest > 0 ? (
        <svg viewBox={`0 0 ${WIDTH} ${HEIGHT + FOOT}`} role="img" aria-label={said.join(", ")}>
          <text x="0" y="9">
            {(top ?? highest).toLocaleString("en-US")}
          </text>
          <line x1="0" x2={WIDTH} y1="13" y2="13" />
          {points.map(([, value], at) => {
            const height = Math.max((value / (top ?? highest)) * (HEIGHT - 13), 1);
            const x = WIDTH - (points.length - at) * step + 2;
            return (
              <rect
                class={value > 0 ? undefined : "none"}
                x={x}
                y={HEIGHT - height}
                width={step - 4}
                height={height}
                rx="2"
              >
                {/* Hono would move a JSX title element into the document's head. */}
                {html`<title>${said[at]}</title>`}
              </rect>
            );
          })}
          {points.length > 5 && (
            <text x={WIDTH - points.length * step + 2} y={HEIGHT + FOOT - 2}>
              {points[0]?.[0]}
            </text>
          )}
          <text x={WIDTH} y={HEIGHT + FOOT - 2} text-anchor="end">
            {points.at(-1)?.[0]}
          </text>
        </svg>
      ) : (
        <p class="muted">{children}</p>
      )}
    </figure>
  );
}
