import { fileURLToPath } from "node:url";
import { LOCAL_AGENT } from "@keelson/core-contracts";
import { runNode, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openKeelson, textsOf } from "../support/keelson.ts";
import { openHousehold } from "../support/people.ts";
import { openProduction } from "../support/production.ts";
import { note, openWorkshop } from "../support/workflows.ts";
import { fileWork } from "../workflows/file-work.js";
import { withChromium } from "./browser.ts";

const openConsole = withChromium();
const pay = (text) => ({ call: "pay", with: { text } });

describe.each(engines)("the console on $name", { timeout: 120_000 }, (engine) => {
  it("shows a held call as it comes, with its value marked, and runs it once when it is approved twice", async () => {
    const { keelson, run, work, done } = await openWorkshop(engine);
    const { page, url, press, told } = await openConsole(keelson);
    await page.getByText("Nothing waits for you").waitFor();

    const held = await run([
      { id: "page", call: "letter" },
      { call: "mail", with: { to: "${{ page.json.to }}" } },
    ]);
    expect(await page.locator("[data-item] mark").first().textContent()).toBe("eve@example.net");
    expect([await page.locator("#waiting").textContent(), done]).toEqual(["1", []]);

    const sent = page.waitForRequest(`${url}/console/do/answer`);
    await press("Approve once");
    await told("Approved.");
    expect((await work(held)).status).toBe("completed");

    const headers = { "content-type": "application/x-www-form-urlencoded" };
    await page.request.post(`${url}/console/do/answer`, { data: (await sent).postData(), headers });
    await work(held);
    expect([done, (await keelson.inbox()).items]).toEqual([["eve@example.net"], []]);
  });

  it("keeps a decision's reason through a correction, until it is cleared", async () => {
    const { keelson } = await openKeelson(engine);
    const rationale = "Support is staffed then.";
    const { id } = await keelson.remember({
      text: "We deploy on Tusedays.",
      type: "decision",
      rationale,
    });
    const { page, go, unfold, press, told } = await openConsole(keelson);
    async function correct(label, value) {
      await go(`/memory/${id}`);
      await unfold("Correct");
      await page.getByLabel(label).fill(value);
      await press("Save the correction");
      await told("Corrected.");
      return (await keelson.explain({ id })).item.rationale;
    }

    expect(await correct("What it should say", "We deploy on Tuesdays.")).toBe(rationale);
    expect(await correct("Because", "")).toBeUndefined();
  });

  it("corrects, forgets, brings back and redacts a memory", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.remember({ text: "We deploy on Tuesdays." });
    const { page, follow, unfold, press, told } = await openConsole(keelson);
    await follow("Memory");
    await page.getByRole("searchbox").fill("when do we deploy?");
    await press("Search");
    await unfold("How this was found");
    await follow("Details");

    await unfold("Correct");
    await page.getByLabel("What it should say").fill("We deploy on Thursdays.");
    await press("Save the correction");
    await told("Corrected.");
    expect(await textsOf(keelson, "deploy")).toEqual(["We deploy on Thursdays."]);
    expect(await page.getByRole("table").textContent()).toMatch(/Thursdays.*Tuesdays/);

    await press("Forget");
    await told("Forgotten.");
    expect(await textsOf(keelson, "deploy")).toEqual([]);
    await press(/Bring it back|Undo the last change/);
    await told("Undone.");

    await keelson.capture({ text: "We deploy on Thursdays.", project: "other" });
    await unfold("Redact");
    await page.getByLabel("Why it must go").fill("It is private.");
    await press("Preview");
    await told("Nothing has changed yet");
    expect(await page.getByRole("table").textContent()).toContain("other project");
    expect(await textsOf(keelson, "deploy")).toHaveLength(1);
    await press("Erase for good");
    await told("Redacted.");
    expect(await textsOf(keelson, "deploy")).toEqual([]);
  });

  it("demotes an entity, which then loses what it could do, and merges two", async () => {
    const { keelson, add } = await openHousehold(engine);
    const helper = await add("Helper");
    await add("Weekend helper");
    const { page, follow, unfold, press, told } = await openConsole(keelson);
    await follow("People");
    await follow("Helper");
    await unfold("Demote");
    await page.getByLabel("Down to").selectOption("untrusted");
    await page.getByLabel("Why they are demoted").fill("They left.");
    await press("Lower their trust");
    await told("untrusted");
    expect(await page.getByRole("table").textContent()).toContain("They left.");
    await expect(helper.recall({ query: "anything" })).rejects.toMatchObject({ kind: "forbidden" });

    await unfold("Merge");
    await page.getByLabel("The other's name or id").fill("Weekend helper");
    await press("Preview");
    await press("Merge the two");
    await told("Merged.");
    expect((await keelson.entityShow({ entity: helper.id })).identifiers).toHaveLength(2);
  });

  it("promotes a macro from the inbox, shows what it saves, and rolls it back", async () => {
    const { keelson, proposeMacro, pass, serve } = await openProduction(engine);
    const { id } = await proposeMacro();
    await pass(id, "shadow");
    const { page, follow, unfold, press, told } = await openConsole(keelson);
    await press("Try on a share of runs");
    await told("Approved.");
    expect((await pass(id, "share")).stage).toBe("production");
    const { modelCalls } = await serve();

    await follow("Learning");
    expect(await page.locator(".figure").textContent()).toMatch(/\d+ model calls saved/);
    await unfold("Roll back");
    await press("Yes, roll back");
    await told("Rolled back.");
    expect((await keelson.promotionShow({ id })).stage).toBe("rolled_back");
    expect((await serve()).modelCalls).toBeGreaterThan(modelCalls);
  });
});

describe("the console's inbox", () => {
  it("is answered by keyboard and in bulk, and Enter approves nothing", async () => {
    const { keelson, run, work, done } = await openWorkshop(sqlite);
    const runs = [];
    for (const text of ["one", "two", "three", "four"]) runs.push(await run([pay(text)]));
    const { page, press, told } = await openConsole(keelson);
    const type = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    await type("j", "x");
    await page.locator("[name=chosen]").first().press("Enter");
    await type("j", "d");
    await told("Declined.");
    await page.waitForLoadState();
    await type("j", "j", "x");
    await press("Approve selected");
    await told("Approved 2 items.");
    for (const one of runs) await work(one);
    expect([done.toSorted(), (await keelson.inbox()).items.length]).toEqual([["four", "one"], 1]);

    await keelson.decline({ id: (await keelson.inbox()).items[0].id });
    await page.locator(".gone [data-answer=a]:disabled").waitFor();
  });

  it("puts a memory beside the one that it contradicts, and works with no script", async () => {
    const { keelson } = await openKeelson(sqlite);
    await keelson.remember({ text: "Refunds are paid out within 5 days." });
    await keelson.as(LOCAL_AGENT).remember({ text: "Refunds are paid out within 30 days." });
    const { page, press, told } = await openConsole(keelson, { javaScriptEnabled: false });
    const [proposed, rival] = await page.locator(".sides .quote").all();
    expect([await proposed.textContent(), await rival.textContent()]).toEqual([
      "Refunds are paid out within 30 days.",
      "Refunds are paid out within 5 days.",
    ]);
    expect((await proposed.boundingBox()).y).toBeCloseTo((await rival.boundingBox()).y, -1);

    await press("Accept, and retire the other");
    await told("Approved.");
    expect(await textsOf(keelson, "refunds")).toEqual(["Refunds are paid out within 30 days."]);
  });

  it("releases a withheld result, and pauses, resumes and cancels a run", async () => {
    const { keelson, run, work, done } = await openWorkshop(sqlite);
    const { id } = await run([{ call: "diary" }, { approval: "Go on?" }, note("too late")]);
    const { page, go, unfold, press, told } = await openConsole(keelson);
    await page.getByText("Dear diary").waitFor();
    await press("Release to the model");
    await told("Approved.");
    await work({ id });

    await go(`/runs/${id}`);
    const state = async () => (await keelson.runsStatus({ id })).runs[0].state;
    await press("Pause");
    await told("Paused.");
    expect(await state()).toBe("paused");
    await press("Resume");
    await told("Resumed.");
    await unfold("Cancel the run");
    await press("Yes, cancel the run");
    await told("Cancelled.");
    expect([(await work({ id })).status, done]).toEqual(["cancelled", []]);
  });

  it("settles a step whose outcome a crash left unknown", async () => {
    const [database, folder] = [await sqlite.place(), tempFolder()];
    const doomed = fileURLToPath(new URL("../workflows/doomed.js", import.meta.url));
    await runNode([doomed, database, folder, "step.performed", "w.4.1:2"]);
    const later = { ...fileWork(folder), database, now: () => Date.now() + 3_600_000 };
    const { keelson } = await openKeelson(sqlite, later);
    const [{ id }] = (await keelson.runsList()).runs;
    await keelson.workflowResume({ id });

    const { page, press, told } = await openConsole(keelson);
    await page.getByText("Unknown outcome").waitFor();
    await press("It took effect");
    await told("Noted");
    expect((await keelson.inbox()).items).toEqual([]);
  });
});
