import { listShownIds } from "@keelson/memory";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";

async function openProject(engine, config) {
  const { keelson } = await openKeelson(engine, config);
  let conversations = 0;
  return {
    keelson,
    say: (role, content) =>
      keelson.messagesAdd({ conversation: `c${conversations++}`, messages: [{ role, content }] }),
    /** The texts that a prompt is given. */
    async glance(prompt, shown) {
      const { text } = await keelson.glance({ prompt, shown });
      return [...text.matchAll(/^- “([^”]*)”/gm)].map(([, quoted]) => quoted);
    },
  };
}

describe.each(engines)("a glance on $name", (engine) => {
  it("gives rules first, and of a message only the sentence that explains something", async () => {
    const { keelson, say, glance } = await openProject(engine);
    const finding = "The invoice export was slow because each row opened a connection.";
    await say(
      "assistant",
      `Let me look at the invoice export. ${finding} Shall I fix the invoice export?`,
    );
    await keelson.remember({ text: "Invoices are never deleted.", type: "decision" });

    expect(await glance("Speed up the invoice export")).toEqual([
      "Invoices are never deleted.",
      finding,
    ]);
    expect(await glance("Rename the avatar component")).toEqual([]);
  });

  it.each([
    "All 12 payment tests pass, and the linter is clean.",
    "The payment tests are failing because my change broke the totals.",
    "The payment branch is currently two commits ahead.",
    "The test failed because the payment branch had another name.",
    "The payment branch and its review are done.",
    "I'll look at the payment tests next.",
  ])("leaves out the passing state %j", async (text) => {
    const { keelson, say, glance } = await openProject(engine);
    await say("assistant", text);
    if (text.includes("tests ") && !text.startsWith("I'll")) await keelson.remember({ text });

    expect(await glance("Review the payment branch and its payment tests")).toEqual([]);
  });

  it("gives a cause with its symptom, a lasting condition and a choice, but no old request", async () => {
    const { keelson, say, glance } = await openProject(engine);
    const cause = "The avatar upload test failed. The cause was a stale bucket policy.";
    const condition = "The docs build fails if a heading is empty.";
    const choice = "Let's use Valibot for form validation.";
    await say("assistant", `All tests pass. ${cause}`);
    await say("user", "Fix the avatar upload.");
    await say("user", choice);
    await keelson.remember({ text: condition });

    expect(await glance("The avatar upload is broken again")).toEqual([cause]);
    expect(await glance("Repair the docs build")).toEqual([condition]);
    expect(await glance("Add validation to the signup form")).toEqual([choice]);
  });

  it("needs one shared word to be what a rule is about", async () => {
    const { keelson, glance } = await openProject(engine);
    const rule = "Run the formatter and the spell checker before you commit.";
    await keelson.remember({ text: rule, type: "preference" });

    expect(await glance("commit this")).toEqual([rule]);
    expect(
      await glance("Draw a checker board of red squares, with rounded corners and shadows"),
    ).toEqual([]);
  });

  it.each([
    ["Can you add a test for this?", []],
    ["The image is too large for the banner, so push it to the left", []],
    ["Run the browser tests", ["Browser tests need a display, so start Xvfb before them."]],
    ["Deploy the new version of the checkout service", ["We deploy on Tuesdays."]],
    ["When do we deploy? Tell kit@example.com.", ["We deploy on Tuesdays."]],
    [
      "How do we collect metrics?",
      ["Metrics are sampled once a minute and sent to the Graphite box."],
    ],
    ["How do I cut a release?", ["Releases are built with GoReleaser and signed in CI."]],
    ["Lege eine Rechnung für Acme an", ["Rechnungen werden immer als PDF verschickt."]],
  ])("gives %j only the memories whose subject it names", async (prompt, wanted) => {
    const { keelson, say, glance } = await openProject(engine);
    for (const part of ["cart", "login", "search"]) await say("user", `Fix the ${part} test.`);
    await keelson.remember({ text: "We deploy on Tuesdays." });
    for (const text of [
      "Browser tests need a display, so start Xvfb before them.",
      "Preview builds are tagged by date and never pushed to the public registry.",
      "Metrics are sampled once a minute and sent to the Graphite box.",
      "Releases are built with GoReleaser and signed in CI.",
      "Rechnungen werden immer als PDF verschickt.",
    ])
      await keelson.remember({ text, type: "decision" });

    expect(await glance(prompt)).toEqual(wanted);
  });

  it.each([
    ["assistant", "The upload timed out because nginx buffers it.", "Why do uploads time out?"],
    ["user", "Wir deployen immer dienstags.", "Wann deployen wir?"],
  ])("gives what the %s said of a question's one rare word", async (role, text, prompt) => {
    const { say, glance } = await openProject(engine);
    await say(role, text);

    expect(await glance(prompt)).toEqual([text]);
  });

  it("does not go by two everyday words that are not a memory's subject", async () => {
    const { keelson, glance } = await openProject(engine);
    const text = "Preview sites carry the commit hash in their name and are not pushed to the CDN.";
    await keelson.remember({ text, type: "decision" });
    const messages = Array.from({ length: 30 }, (_, at) => ({
      role: "user",
      content: `Commit and push step ${at}.`,
    }));
    await keelson.messagesAdd({ conversation: "routine", messages });

    expect(await glance("commit and push")).toEqual([]);
    expect(await glance("Open the preview site")).toEqual([text]);
  });

  it("leaves out a memory that has only some of the words that another has", async () => {
    const { keelson, glance } = await openProject(engine);
    const best = "Refund emails are sent by the billing worker.";
    await keelson.remember({ text: best, type: "decision" });
    await keelson.remember({ text: "Refunds take five days.", type: "decision" });

    expect(await glance("Reword the refund email")).toEqual([best]);
  });

  it("does not count as shown a later statement that a line only refers to", async () => {
    const [older, later] = ["a", "b"].map((letter) => `mem_${letter.repeat(24)}`);
    const line = `- “Use ${later}” (fact, origin user, 2026-03-01, ${older}) OLDER than ${later} of 2026-03-02.`;

    expect(listShownIds(line)).toEqual([older]);
  });

  it("gives the rule that holds in place of one that was replaced or withdrawn", async () => {
    const { keelson, say, glance } = await openProject(engine);
    await say("user", "Always bundle the widgets with webpack.");
    const { id } = await keelson.remember({
      text: "Always bundle the widgets with webpack.",
      type: "preference",
    });
    await keelson.correct({ id, text: "Always bundle the widgets with esbuild." });

    expect(await glance("Tweak the webpack settings")).toEqual([
      "Always bundle the widgets with esbuild.",
    ]);
    await keelson.manage({ action: "forget", ids: [id] });
    expect(await glance("Tweak the webpack settings")).toEqual([]);
  });

  it("answers a prompt that goes by a replaced rule with the later one, once", async () => {
    const { keelson, say, glance } = await openProject(engine);
    await keelson.remember({ text: "Always use yarn.", type: "preference" });
    await keelson.remember({ text: "We moved to bun.", type: "preference" });
    await say("user", "From now on, sort imports alphabetically.");
    await keelson.learn();

    expect(await glance("Install zod with yarn")).toEqual(["We moved to bun."]);
    expect(await glance("Sort the imports")).toHaveLength(1);
  });

  it("repeats nothing that was shown, in any wording, unless it has since been corrected", async () => {
    let now = Date.parse("2026-03-01T10:00:00Z");
    const { keelson, say, glance } = await openProject(engine, { now: () => now });
    const { id } = await keelson.remember({
      text: "Always sign the release tags.",
      type: "preference",
    });
    await say("user", "Please always sign release tags!");
    const shown = { [id]: "2026-03-01T10:30:00Z" };

    expect(await glance("Tag the release")).toEqual(["Always sign the release tags."]);
    expect(await glance("Tag the release", shown)).toEqual([]);
    now += 3_600_000;
    await keelson.correct({ id, text: "Always annotate the release tags." });
    expect(await glance("Tag the release", shown)).toContain("Always annotate the release tags.");
  });

  it("goes by the words of another language, and not by its stop words", async () => {
    const { say, glance } = await openProject(engine);
    const remark = "Die Mahnungen für die Lieferanten werden am Freitag verschickt.";
    await say("user", remark);
    await say("user", "Das ist nicht so schön, ich habe es jetzt auf der Seite geändert.");

    expect(await glance("Ich habe das nicht gesehen, ist es jetzt auf der Platte?")).toEqual([]);
    expect(await glance("Wann bekommt der Lieferant seine Mahnung?")).toEqual([remark]);
  });
});
