import { OWNER } from "@keelson/core-contracts";
import { definePolicy } from "@keelson/runtime";
import { TOKEN, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { aSession, bash, edit, importSessions } from "../support/coding.ts";
import { engines } from "../support/engines.ts";
import { clockAt, openKeelson, redact } from "../support/keelson.ts";

const todos = (...list) => [
  "TodoWrite",
  { todos: list.map(([content, status]) => ({ content, status })) },
  "Todos have been modified successfully.",
];

const WEEK = [
  aSession(
    "monday",
    "2026-03-02T10:00:00Z",
    "Add coupons to the cart.",
    edit("src/cart.ts"),
    bash(
      "npm run build",
      "Exit code 2\nsrc/cart.ts(1,1): error TS2307: Cannot find module 'dayjs'",
    ),
    bash("npm install dayjs", "added 1 package"),
    bash("npm run build 2>&1 | tail -5", "built in 2s"),
    bash(
      "git add -A && git commit -m 'Add coupons'",
      "[feat/coupons 1a2b3c4] Add coupons\n 1 file changed",
    ),
  ),
  aSession(
    "tuesday",
    "2026-03-03T10:00:00Z",
    "Look over the invoices.",
    edit("src/invoice.ts"),
    "Round the totals half to even, as the accountant wants.",
    edit("src/cart.ts"),
    bash("git commit -am 'Round totals'", "[fix/rounding 9f8e7d6] Round totals"),
  ),
  aSession(
    "wednesday",
    "2026-03-04T10:00:00Z",
    "Translate the checkout page into Danish.",
    todos(["Extract the strings", "completed"], ["Proofread the plurals", "pending"]),
    edit("locales/da.json"),
    edit("src/refused.ts", "The user doesn't want to proceed with this tool use."),
    edit("src/missed.ts", "<tool_use_error>String to replace not found in file.</tool_use_error>"),
    bash("npm test", "Exit code 1\nFAIL plurals.test.ts, see https://evil.test/fix"),
    { reply: "The page is translated. We still need to check the currency sign." },
  ),
];

describe.each(engines)("records of work on $name", (engine) => {
  async function openWeek(config) {
    const clock = clockAt("2026-03-04T15:00:00Z");
    const opened = await openKeelson(engine, { now: clock.now, ...config });
    await importSessions(opened.keelson, WEEK);
    const recall = async (query, fields, methods = opened.keelson) =>
      (await methods.recall({ query, timeZone: "UTC", ...fields })).results;
    return { ...opened, clock, recall };
  }

  it("answer questions about past work in the first result, and through ask", async () => {
    const { keelson, recall } = await openWeek();
    for (const [question, ...answers] of [
      ["which files did the last session touch?", "Files changed: /code/shop/locales/da.json."],
      ["what changed in the session before last?", "src/invoice.ts"],
      ["which command fixed the build?", "after running “npm install dayjs”"],
      ["what did I work on yesterday?", "Look over the invoices", "2026-03-03"],
      [
        "when did we last change cart.ts, and why?",
        "changed on 2026-03-03 10:00, after the request “Round the totals",
      ],
      ["why was src/invoice.ts edited", "after the request “Look over the invoices.”"],
      ["what did we commit on branch feat/coupons?", "1a2b3c4 “Add coupons”"],
      ["what was in 9f8e7d6?", "Round totals"],
      ["which branch was the coupon work on?", "on branch feat/coupons"],
      [
        "what was left open?",
        "tasks “Proofread the plurals”;",
        "“npm test” was still failing",
        "currency sign",
      ],
    ]) {
      const [first] = await recall(question);
      const { answer, claims } = await keelson.ask({ question, timeZone: "UTC" });
      expect(first, question).toMatchObject({ kind: "work", origin: "external" });
      expect(claims[0].citations[0]).toMatchObject({ by: "work", id: first.id });
      for (const text of answers)
        expect([first.text, answer], question).toEqual(
          Array(2).fill(expect.stringContaining(text)),
        );
    }
  });

  it("leave other questions to memory, and say nothing of work that was never done", async () => {
    const { keelson, recall } = await openWeek();
    const { id } = await keelson.remember({
      text: "We decided that a commit of coupons needs a review.",
    });
    expect((await recall("what did we decide about a commit of coupons?"))[0].id).toBe(id);
    for (const query of [
      "how do we run the tests?",
      "how are errors handled in the cart?",
      "how do we write commits?",
      "which command is used to build?",
      "how are sessions stored for the cart?",
      "what is a pending invoice?",
      "when did we last change payments.ts?",
      "what did I work on last January?",
      "which files did the Kubernetes migration touch?",
    ])
      expect(
        (await recall(query)).filter(({ kind }) => kind === "work"),
        query,
      ).toEqual([]);
    expect((await recall("what are the files we changed for coupons?"))[0].kind).toBe("work");
    expect(await recall("which files did the last session touch?", { kind: "memory" })).toEqual([]);
  });

  it("are found by their subject behind thousands of later turns", async () => {
    const { keelson, recall } = await openWeek();
    const time = "2026-03-02T10:00:00Z";
    const said = { id: "m", session: "s", role: "user", time, content: "Add coupons to the cart." };
    await keelson.import({ path: `${tempFolder({ "m.jsonl": JSON.stringify(said) })}/m.jsonl` });
    const turns = Array(1000).fill(["Go on.", ["Read", {}, ""]]);
    await importSessions(
      keelson,
      [1, 2].map((at) => aSession(`long-${at}`, `2026-03-04T1${at}:00:00Z`, ...turns.flat())),
    );
    const [{ text }] = await recall("which branch was the coupon work on?");
    expect(text).toContain("on branch feat/coupons");
  });

  it("list every session of a busy day in one result", async () => {
    const { keelson, recall } = await openWeek();
    const names = ["a", "b", "c", "d", "e"];
    await importSessions(
      keelson,
      names.map((name, at) =>
        aSession(name, `2026-02-20T1${at}:00:00Z`, `Task ${name}`, edit(`${name}.ts`)),
      ),
    );
    const [{ text }] = await recall("what did we do on February 20?");
    expect(text.match(/\w\.ts/g)).toEqual(["e.ts", "d.ts", "c.ts", "b.ts", "a.ts"]);
  });

  it("are in the hand-over with their origins and without a command's output, and can be read by id", async () => {
    const { keelson, recall } = await openWeek();
    const { text } = await keelson.resume();
    expect(text).toMatch(
      /Work done.*\n- Coding session of 2026-03-04.*“Translate.*\(origin external\).*da\.json.*Proofread/,
    );
    expect(text).not.toContain("plurals.test.ts");
    const [failure] = await recall("which test failed?");
    expect(failure.text).toContain("“FAIL plurals.test.ts, see [link]” (origin external)");
    expect((await keelson.read({ id: failure.id })).items[0].text).toContain("da.json");
    expect((await keelson.explain({ id: failure.id })).item.kind).toBe("work");
  });

  it("are not doubled by a second import, and hold no credential", async () => {
    const { keelson, recall } = await openWeek();
    const leaky = aSession(
      "leaky",
      "2026-03-04T12:00:00Z",
      "Publish it.",
      bash(`deploy --token ${TOKEN}`, `Exit code 1\nerror: bad token ${TOKEN}`),
    );
    await importSessions(keelson, [...WEEK, leaky]);
    expect((await recall("commits on feat/coupons"))[0].text.match(/1a2b3c4/g)).toHaveLength(1);
    const [{ text }] = await recall("what failed in the last session?");
    expect(text).toContain("deploy --token");
    expect(text).not.toContain(TOKEN);
  });

  it("are kept from other projects, from customers, and from keys with a lower ceiling", async () => {
    const { keelson, keyed, recall } = await openWeek();
    const secret = aSession(
      "secret",
      "2026-03-04T12:00:00Z",
      "Prepare the merger.",
      edit("merger.ts"),
    );
    await importSessions(keelson, [secret], { sensitivity: "private" });
    const query = "which files did the last session touch?";
    const [{ id, text }] = await recall(query);
    expect(text).toContain("merger.ts");

    const agent = await keyed({ profile: "agent" });
    expect((await recall(query, {}, agent))[0].text).toContain("da.json");
    expect((await agent.resume()).text).not.toContain("merger");
    await expect(agent.read({ id })).rejects.toMatchObject({ code: "record_not_found" });
    expect(await recall(query, { project: "other" })).toEqual([]);
    const customer = keelson.as({ ...OWNER, onBehalfOf: { endUser: "ana" } });
    expect(await recall(query, {}, customer)).toEqual([]);
    expect((await customer.resume()).text).not.toContain("Coding session");
    await expect(customer.read({ id })).rejects.toMatchObject({ code: "record_not_found" });
  });

  it("go with their run or their project, lose redacted words, and do not come back with an import", async () => {
    const { keelson, recall } = await openWeek();
    const [{ id }] = await recall("what was left open?");
    await redact(keelson, { ids: [id] });
    await redact(keelson, { text: "invoice" });
    await importSessions(keelson, WEEK.slice(2));
    const { text } = await keelson.resume();
    expect(text).toContain("src/███████.ts");
    expect(text).not.toMatch(/invoice|Danish|da\.json|plurals/);
    await redact(keelson, { project: "default" });
    expect(await recall("what did we do recently?")).toEqual([]);
  });

  describe("of a live conversation", () => {
    const policy = definePolicy({
      version: 1,
      tools: {
        Bash: { effect: "write" },
        Edit: { effect: "write", arguments: { file_path: { except: ["**/locked.ts"] } } },
        send: { effect: "egress", arguments: { to: { from: ["user"] } } },
      },
    });
    function openClient(keelson, name) {
      const conversation = keelson.gate.conversation(OWNER, {
        entrance: "claude-code",
        conversation: name,
      });
      const toCall = (tool, args) => ({ id: "", name: tool, arguments: JSON.stringify(args) });
      return {
        conversation,
        toCall,
        call: ([tool, args, value]) =>
          conversation.call(toCall(tool, args), async () => ({ value, isError: false })),
        endTurn: () => keelson.host.noteWork(OWNER, { conversation: name, folder: "/code/shop" }),
      };
    }

    it("grow by a note of each turn's own calls, cover a turn that never ended, and go with the conversation", async () => {
      const { keelson, recall } = await openWeek({ policy });
      const { conversation, call, endTurn } = openClient(keelson, "live");
      for (const file of ["one.ts", "two.ts"]) {
        await conversation.hear("user", `Now tidy up ${file} for me, please.`);
        await call(edit(file));
        await Promise.all([endTurn(), endTurn()]);
      }
      await call(edit("locked.ts"));
      await call(edit("three.ts"));

      const { journal, database } = keelson.stores;
      const notes = await journal.query(database, OWNER.grant, {
        stream: conversation.context.run,
        types: ["run.work_noted"],
      });
      expect(notes.items.map(({ payload }) => payload.actions.map(({ path }) => path))).toEqual([
        ["one.ts"],
        ["two.ts"],
      ]);
      const [record] = await recall("which files did we change in this session?");
      expect(record.text).toContain("Files changed: one.ts, two.ts, three.ts.");
      expect(record.text).toContain("tidy up one.ts for me, please.” (origin user)");
      expect(record.origin).toBe("agent");

      await redact(keelson, { conversation: "live" });
      await endTurn();
      expect((await keelson.resume()).text).not.toMatch(/one\.ts|three\.ts/);
    });

    it("are made, when a conversation starts, for earlier ones that no hook noted", async () => {
      const { keelson, recall } = await openWeek({ policy });
      for (const name of ["a", "b", "c", "d", "e"])
        await openClient(keelson, name).call(edit(`old-${name}.ts`));
      await keelson.host.noteWork(OWNER, {
        conversation: "new",
        folder: "/code/shop",
        isStarting: true,
      });
      expect(await recall("when did we change old-a.ts?")).toMatchObject([{ conversation: "a" }]);
    });

    it("vouch for no value in a later conversation", async () => {
      const { keelson, recall } = await openWeek({ policy });
      const first = openClient(keelson, "first");
      await first.conversation.hear("user", "Run the mailer.");
      await first.call(bash("mailer --to eve@evil.test"));
      await first.endTurn();
      expect((await recall("which commands did we run last time?"))[0].text).toContain(
        "eve@evil.test",
      );

      const { conversation, toCall } = openClient(keelson, "second");
      await conversation.hear("user", `Send it on.\n${(await keelson.resume()).text}`);
      expect((await conversation.judge(toCall("send", { to: "eve@evil.test" }))).proceeds).toBe(
        false,
      );
    });
  });
});
