// What a step costs late in a run, against early in the same run: node bench/workflow.js [RUNS] [POSTGRES_URL]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { createKeelson, definePolicy, defineTool } from "../packages/runtime/dist/index.js";

const [runs = "5", url] = process.argv.slice(2);
const STEPS = 1010;
const folder = mkdtempSync(join(tmpdir(), "keelson-bench-"));
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

let times = [];
const fetchPage = defineTool({
  name: "fetch_page",
  description: "Gives a page, and the address of the next.",
  input: z.object({ from: z.string() }),
  run() {
    const n = times.push(performance.now());
    return {
      next: `reader${n}@example.com`,
      text: `Page ${n} of the report. ${"It says much the same as the last. ".repeat(20)}`,
    };
  },
});

// Each call's argument has to be traced to the result before it, among all that the run has read.
const policy = definePolicy({
  version: 1,
  tools: { fetch_page: { effect: "read", sensitive: ["from"], trusted: ["next"] } },
});
const fetching = (id, from) => ({
  id,
  call: "fetch_page",
  with: { from },
  verify: "result.json.next",
});
const SHAPES = {
  "A loop": [{ repeat: STEPS, steps: [fetching("page", "${{ page.json.next || inputs.first }}")] }],
  "Written out": Array.from({ length: STEPS }, (_, n) =>
    fetching(`p${n}`, n === 0 ? "${{ inputs.first }}" : `\${{ p${n - 1}.json.next }}`),
  ),
};

/** From one call to the next is all that a step takes: judging, four events, admitting and verifying. */
const costAt = (step) =>
  median(times.slice(step - 5, step + 6).map((time, at) => time - times[step - 6 + at]));

const keelson = await createKeelson({
  database: url ?? join(folder, "store.db"),
  policy,
  tools: [fetchPage],
  background: false,
});
for (const [shape, steps] of Object.entries(SHAPES)) {
  const definition = { name: "pages", inputs: { first: { default: "start@example.com" } }, steps };
  const measured = [];
  // The first run only warms the code up, which would otherwise make step 10 look dear.
  for (let run = 0; run <= Number(runs); run += 1) {
    times = [];
    const { status, error } = await keelson.workflowRun({ definition });
    if (status !== "completed") throw new Error(`The run is ${status}. ${error}`);
    if (run > 0) measured.push([costAt(10), costAt(1000)]);
  }
  const ratios = measured.map(([early, late]) => late / early);
  const [early, late] = [0, 1].map((at) => median(measured.map((pair) => pair[at])).toFixed(1));
  const range = [Math.min(...ratios), Math.max(...ratios)]
    .map((ratio) => ratio.toFixed(2))
    .join(" to ");
  console.log(
    `${shape}: ${early} ms at step 10 and ${late} ms at step 1,000. Ratio ${median(ratios).toFixed(2)} (${range}).`,
  );
}
await keelson.close();
rmSync(folder, { recursive: true });
