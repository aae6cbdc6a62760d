import { LOCAL_AGENT } from "@keelson/core-contracts";
import { defineTool } from "@keelson/runtime";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { sqlite } from "../support/engines.ts";
import { aMessage, openKeelson } from "../support/keelson.ts";
import { openProduction } from "../support/production.ts";
import { policyWith, shopTools } from "../support/recordings.ts";
import { barriersOn, withChromium } from "./browser.ts";

const openConsole = withChromium();
const SECTIONS = [
  "",
  "/memory",
  "/brief",
  "/reports",
  "/ask",
  "/runs",
  "/events",
  "/people",
  "/access",
  "/learning",
  "/health",
];

/** A store with something for every page. Each field that takes free text has markup in it, under a name of its own. */
async function openMarkedUp() {
  const marked = new Map();
  const m = (name) => marked.set(name, `</textarea></title>'><i>${name}</i>&lt;`).get(name);
  const tool = (name, result) =>
    defineTool({
      name,
      description: name,
      input: z.object({ to: z.string().optional() }),
      run: () => result,
    });
  const { keelson, proposeMacro, pass, serve } = await openProduction(sqlite, {
    now: Date.now,
    tools: [
      ...shopTools(),
      tool("page", { text: m("result"), to: "eve@example.net" }),
      tool("diary", m("withheld")),
      tool("mail", "Sent."),
    ],
    policy: policyWith({
      page: { effect: "read" },
      diary: { effect: "read", results: "quarantine" },
      mail: { effect: "egress", sensitive: ["to"] },
    }),
  });
  await pass((await proposeMacro()).id, "shadow");

  const run = (...steps) => keelson.workflowRun({ definition: { name: "chore", steps } });
  await run(
    { id: "read", call: "page", with: { to: m("argument") } },
    { call: "mail", with: { to: "${{ read.json.to }}" } },
  );
  await run({ call: "diary" });
  await run({ approval: m("question") });
  const { id: reported } = await serve({ reports: false });
  await keelson.runsReport({
    id: reported,
    outcome: "failure",
    verifier: m("verifier"),
    evidence: m("evidence"),
  });
  await keelson.run({ task: `${m("task")} 1` });

  const { id } = await keelson.remember({
    text: m("memory"),
    type: "decision",
    rationale: m("rationale"),
  });
  await keelson.correct({
    id,
    action: "correct",
    text: m("correction"),
    reason: m("reason"),
    keepRationale: true,
  });
  await keelson.remember({ text: `Refunds take 5 days at ${m("shop")}` });
  await keelson.as(LOCAL_AGENT).remember({ text: `Refunds take 30 days at ${m("shop")}` });
  await keelson.loops({ create: m("loop") });
  await keelson.import({
    path: tempFolder({
      "notes.md": `Quokka ${m("passage")}`,
      "chat.jsonl": [aMessage("m1", m("message"))],
    }),
  });
  await keelson.scheduleRun({ name: "daily-brief" });
  await keelson.reportsRate({ id: (await keelson.reportsShow()).id, rating: 4, note: m("rating") });

  const schema = { type: "object", properties: { note: { type: "string" } } };
  await keelson.appsRegister({ app: "shop", schemas: [{ type: "noted", schema }] });
  await keelson.eventsAdd({
    events: [
      {
        specversion: "1.0",
        id: "1",
        source: "app://shop",
        type: "noted",
        data: { note: m("event") },
      },
    ],
  });

  const { id: entity } = await keelson.entityCreate({
    name: m("name"),
    aliases: [m("alias")],
    reason: m("why"),
  });
  await keelson.entityBind({ entity, channel: "web", identifier: m("identifier") });
  await keelson.authenticate({ channel: "web", person: { identifier: "17", name: m("stranger") } });
  await keelson.keyCreate({ name: m("key") });
  await keelson.channelAdd({ name: "kiosk" });
  await keelson.channelApprove({ name: "kiosk" });
  await keelson.channelSuspend({ name: "kiosk", reason: m("suspension") });
  await keelson.workflowInstall({
    definition: { name: "chore", steps: [{ call: "page" }] },
  });
  await keelson.scheduleSet({ name: "chore", workflow: "chore", cron: "@yearly" });
  return { keelson, marked, m };
}

/** Follows every link from these pages, and calls `look` on each page that it comes to. */
async function crawl({ page, url }, starts, look, isWanted = () => true) {
  const paths = new Set(starts.map((path) => `${url}/console${path}`));
  for (const path of paths) {
    if (!isWanted(path)) continue;
    expect([path, (await page.goto(path)).status()]).toEqual([path, 200]);
    await page
      .locator("details")
      .evaluateAll((all) => all.map((one) => one.setAttribute("open", "")));
    await look(path);
    const links = await page.locator("main a").evaluateAll((all) => all.map(({ href }) => href));
    for (const link of links) paths.add(link);
  }
}

describe("every page of the console", { timeout: 300_000 }, () => {
  it("shows markup as text, from each stored field and from what is typed", async () => {
    const { keelson, marked, m } = await openMarkedUp();
    const opened = await openConsole(keelson);
    const { page, go, press } = opened;
    let seen = "";
    async function look(where) {
      expect([where, await page.locator("i").count()]).toEqual([where, 0]);
      const values = await page
        .locator("input:visible")
        .evaluateAll((all) => all.map(({ value }) => value));
      seen += (await page.textContent("body")) + values.join();
    }

    const typed = (name) => encodeURIComponent(m(name));
    const searches = [`/memory?query=${typed("query")}`, `/events?words=${typed("words")}`];
    await crawl(
      opened,
      [...SECTIONS, ...searches, "/memory?show=documents", "/memory?show=messages"],
      look,
    );
    await go("/ask");
    await page.getByLabel("Question").fill(`Quokka ${m("asked")}`);
    await press("Ask");
    await page.getByText("It rests on").waitFor();
    await look("an answer");
    await go(`/people/${typed("path")}`);
    await look("a page that is not there");

    expect([...marked].filter(([, text]) => !seen.includes(text)).map(([name]) => name)).toEqual(
      [],
    );
  });

  it.each([
    ["light, on a desk", { colorScheme: "light" }],
    ["dark, on a phone", { colorScheme: "dark", viewport: { width: 360, height: 740 } }],
  ])("has nothing that axe takes for serious, and fits the width: %s", async (_, options) => {
    const opened = await openConsole((await openMarkedUp()).keelson, options);
    const { page, go, press } = opened;
    const [found, visits] = [[], new Map()];
    async function look(where) {
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
        found.push(`${where} is too wide`);
      found.push(...(await barriersOn(page)).map((barrier) => `${where} ${barrier}`));
    }
    // Of pages that differ by their id alone, the first three.
    await crawl(opened, [...SECTIONS, "/memory?query=refunds"], look, (path) => {
      const kind = path.replace(/_\w+$/, "");
      return visits.set(kind, (visits.get(kind) ?? 0) + 1).get(kind) <= 3;
    });
    await go("/runs/run_none");
    await look("a fault");
    await press("Sign out");
    await page.getByLabel("A person's key").waitFor();
    await look("signing in");
    expect([found, visits.size > SECTIONS.length]).toEqual([[], true]);
  });

  it("says what to do next in a new store", async () => {
    const { page, go } = await openConsole((await openKeelson(sqlite)).keelson);
    for (const path of SECTIONS.filter((one) => !["/people", "/health"].includes(one))) {
      await go(path);
      expect([path, await page.locator(".empty p").isVisible(), await barriersOn(page)]).toEqual([
        path,
        true,
        [],
      ]);
    }
  });
});
