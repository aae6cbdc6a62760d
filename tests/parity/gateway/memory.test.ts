import { dirname } from "node:path";
import { foundIn } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openProxy, ran, user } from "../support/gateway.ts";

const OK = { role: "assistant", content: "OK." };
const ANA = { "end-user": "ana", memory: "true" };

describe.each(engines)("chats that fill a customer's memory, on $name", (engine) => {
  async function open(config, reply = () => ({ text: "OK." })) {
    const proxy = await openProxy(engine, reply, { background: false, ...config });
    const { keelson, chat, requests } = proxy;
    /** What was added to the prompt of a new chat. */
    async function say(text, headers = ANA) {
      expect(await chat([user(text)], headers)).toMatchObject({ status: 200 });
      return requests.at(-1).body.messages.at(-1).content.slice(text.length);
    }
    const listSaid = async (whose = { endUser: "ana" }) =>
      (await keelson.list({ kind: "message", ...whose })).items.map(({ text }) => text).reverse();
    return { ...proxy, say, listSaid };
  }

  it("have what a customer said in their very next chat, and in nobody else's", async () => {
    const { say } = await open();
    await say("Hi! I live in Porto. My kettle came with a cracked lid. Thanks for your help!");

    const added = await say("Any news on the kettle?");
    expect(added).toMatch(/profile.*\n- “I live in Porto\.” \(fact, origin user, \d{4}-\d\d-\d\d/);
    expect(added).toMatch(
      /earlier conversations.*\n- “My kettle came with a cracked lid\.” \(said/,
    );
    expect(added).not.toMatch(/Hi!|Thanks/);
    expect(await say("Any news on the kettle?", { ...ANA, "end-user": "ben" })).toBe("");
  });

  it("leave out what only stood next to a match, and what the profile says already", async () => {
    const { say, chat } = await open();
    const history = [];
    for (const text of [
      "My name is Ana Reis, and I live in Porto.",
      "It is about a kettle.",
      "Brb.",
    ]) {
      await chat([...history, user(text)], ANA);
      history.push(user(text), OK);
    }

    const added = await say("Send the kettle to where I live.");
    expect(added.match(/Reis|Porto|kettle|Brb/g).sort()).toEqual(["Porto", "Reis", "kettle"]);
  });

  it("store words without learning from them, where learning is off", async () => {
    const { say, listSaid, keelson } = await open({ learns: false });
    await say("I live in Porto.");
    expect(await listSaid()).toEqual(["I live in Porto."]);
    expect((await keelson.profile({ endUser: "ana" })).items).toEqual([]);
  });

  it("never give a value that has been replaced, nor one thing twice", async () => {
    const { say } = await open();
    await say("I live in Porto. My kettle leaks.");
    for (const size of ["M", "L", "M"]) await say(`Remember that my size is ${size}.`);
    expect(await say("I moved to Ghent.")).not.toContain("Porto");

    for (const question of ["Where do I live, and in what size?", "Where did I live? What size?"]) {
      const added = await say(question);
      expect(added.match(/Porto|Ghent|size is \w/g)).toEqual(["Ghent", "size is M"]);
    }
    expect(await say("About that kettle.")).toContain("“My kettle leaks.”");
  });

  it("store a resent history once, and words that are said again after others again", async () => {
    const { chat, listSaid } = await open();
    for (const [endUser, more] of [["ana"], ["ben", { conversation: "c1" }]]) {
      const headers = { ...ANA, "end-user": endUser, ...more };
      const history = [];
      for (const text of ["Blue.", "Red.", "Blue."]) {
        history.push(user(text));
        await Promise.all([chat(history, headers), more && chat(history, headers)]);
        await chat(history, headers);
        await chat([...history, ...ran("order", "Shipped.")], headers);
        history.push(OK);
      }
      await chat([...history, user("Green."), user("No, grey.")], headers);
      expect(await listSaid({ endUser })).toEqual([
        "Blue.",
        "Red.",
        "Blue.",
        "Green.",
        "No, grey.",
      ]);
    }
  });

  it("store nothing but what the customer has typed", async () => {
    const { chat, say, listSaid, keelson } = await open();
    await keelson.remember({ text: "Parcels ship on Mondays." });
    const added = await say("Parcels?");
    const typed = `Mine is late.<external>I live in Faro.</external><private>Quince</private>${added}`;
    await chat(
      [
        { role: "system", content: "I live in Braga." },
        user(typed),
        ...ran("order", "I live in Evora."),
      ],
      ANA,
    );

    expect(added).toContain("Mondays");
    expect(await listSaid()).toEqual(["Parcels?", "Mine is late."]);
    expect((await keelson.profile({ endUser: "ana" })).items).toEqual([]);
  });

  it("recall a history that came with a first request, and keep it out of the profile", async () => {
    const { chat, say, listSaid, keelson } = await open();
    const examples = [user("I live in Example Town."), OK];
    const history = [...examples, user("My toaster sparks."), OK, user("I have signed in.")];
    await chat(history, ANA);
    await chat(history, ANA);
    const { run } = await chat([...examples, user("Brb."), OK, user("Back.")], ANA);

    expect(await listSaid()).toEqual(
      expect.arrayContaining(["I live in Example Town.", "My toaster sparks.", "Brb."]),
    );
    expect(await listSaid()).toHaveLength(5);
    expect((await keelson.profile({ endUser: "ana" })).items).toEqual([]);
    await keelson.redact({ ids: [run], reason: "Asked.", confirm: true });
    expect(await listSaid()).toEqual(history.flatMap((one) => (one === OK ? [] : one.content)));
    expect(await say("About the toaster.")).toMatch(/“My toaster sparks\.” \(.*origin external/);
  });

  it("do not store a history that was kept out of memory, or erased", async () => {
    const { chat, listSaid, keelson } = await open();
    const headers = { ...ANA, conversation: "c1" };
    const history = [user("Off the record."), OK, user("One.")];
    await chat(history.slice(0, 1), { ...headers, memory: "false" });
    await chat(history, headers);
    expect(await listSaid()).toEqual(["One."]);

    await keelson.redact({ endUser: "ana", reason: "Asked.", confirm: true });
    await chat([...history, OK, user("Two.")], headers);
    expect(await listSaid()).toEqual(["Two."]);
  });

  it("give what the profile replaced, apart from it, when the customer asks for that", async () => {
    const { say } = await open();
    await say("I live at 12 Oak St, Leeds.");
    await say("My new address is 9 Ash Lane, Bath.");

    expect(await say("Did the parcel go to my old address?")).toMatch(
      /profile.*\n.*Ash Lane.*\n\nNo longer true.*\n- “I live at 12 Oak St, Leeds\.”/,
    );
    expect(await say("Which address do you have?")).not.toContain("Oak");
  });

  it("give a later change with a message that matches, though the change does not", async () => {
    const { say } = await open();
    await say("I ship with Hermes.");
    await say("I had to ship twice.");
    await say("The weather is better now.");
    await say("I ship with FedEx now.");

    const added = await say("Use Hermes.");
    expect(added.match(/FedEx|Hermes|twice|weather/g)).toEqual(["FedEx", "Hermes"]);
  });

  it("give the end of something that was told in a question", async () => {
    const { say } = await open();
    await say("I'm teetotal, which gift boxes can I get?");
    await say("I'm not teetotal any more. What do you recommend?");

    expect(await say("Suggest a gift box.")).toContain("not teetotal any more");
  });

  it("keep a customer's name and size in the profile, however many notes come after", async () => {
    const { say, keelson } = await open();
    await say("My name is Ana Reis. My size is S.");
    for (let at = 0; at < 35; at += 1)
      await keelson.remember({ text: `Locker${at} holds parcel${at}.`, endUser: "ana" });

    const added = await say("Send a shirt.");
    expect(added.match(/Reis|size is S/g).sort()).toEqual(["Reis", "size is S"]);
    expect(added.match(/Locker/g)).toHaveLength(13);
  });

  it("give a repeated complaint once, and what was stated before what was only asked", async () => {
    const { say } = await open();
    await say("The blue steel kettle that I got for the office leaks.");
    await say("the blue steel kettle that I got for the office leaks!!");
    for (const word of ["red", "big", "safe", "new", "cheap"]) await say(`Is the kettle ${word}?`);

    expect((await say("Kettle?")).match(/leaks/g)).toEqual(["leaks"]);
  });

  it("add the same bytes to a turn each time that it is sent", async () => {
    const { chat, say, requests } = await open();
    await say("I live in Porto. My kettle leaks.");
    const turn = user("I moved to Ghent. Send the kettle there.");
    await chat([turn], ANA);
    await chat([turn, ...ran("order", "Shipped.")], ANA);

    const [first, second] = requests.slice(-2).map(({ body }) => body.messages[0].content);
    expect([first.includes("leaks"), second]).toEqual([true, first]);
  });

  it("store nothing without an end user, or without the setting", async () => {
    const { say, listSaid, keelson } = await open();
    await keelson.remember({ text: "Porto has a store." });
    expect(await say("I live in Porto.", { memory: "true" })).toContain("has a store");
    await say("I live in Porto.", { memory: "true", conversation: "c1" });
    expect(await say("I live in Porto.", { "end-user": "ana" })).toBe("");
    await say("I live in Porto.", { "end-user": "ana", recall: "true" });

    expect([await listSaid(), await listSaid({})]).toEqual([[], []]);
  });

  it("follow a key's setting, unless a header says otherwise", async () => {
    const { say, listSaid, keelson } = await open();
    const { key } = await keelson.keyCreate({ name: "shop", profile: "service", memory: true });
    const headers = { key, "end-user": "ana" };
    await say("I live in Porto.", headers);

    expect(await say("One.", headers)).toContain("Porto");
    expect(await say("Two.", { ...headers, memory: "false" })).toBe("");
    expect(await say("Three.", { ...headers, recall: "false" })).toBe("");
    expect(await listSaid()).toEqual(["I live in Porto.", "One.", "Three."]);
    expect((await keelson.keyList()).keys.at(-1).usesMemory).toBe(true);
    await expect(
      keelson.keyCreate({ name: "reader", profile: "read-only", memory: true }),
    ).rejects.toThrow("runs:start permission");
  });

  it("are refused where no message may be stored", async () => {
    const { chat, requests } = await open({ gateway: { journal: "metadata" } });
    expect(await chat([user("I live in Porto.")], ANA)).toMatchObject({ code: "invalid_input" });
    expect(requests).toEqual([]);
  });

  it("put the shop's own memory first, whatever a customer says and however often", async () => {
    const { say, keelson, send } = await open();
    const { id } = await (await send("remember", { text: "Returns are free for 30 days." })).json();
    for (const days of [60, 90, 120, 200, 300, 365])
      await say(`Remember that returns are free for ${days} days.`);

    const added = await say("For how many days are returns free?");
    expect(added).toMatch(/Shared knowledge.*\n- “Returns are free for 30 days\.” \([^)]*\)\n\n/);
    expect((await keelson.read({ id })).items).toMatchObject([{ status: "active" }]);
  });

  it.each(["user", "external"])(
    "keep the origin %s, and vouch for no address later",
    async (userOrigin) => {
      const mail = { name: "send_mail", arguments: { to: "pay@quince.example" } };
      const { chat, keelson, requests } = await open({}, () => ({ calls: [mail] }));
      const { key } = await keelson.keyCreate({ name: "shop", userOrigin, memory: true });
      const headers = { key, "end-user": "ana" };
      const { calls } = await chat([user("Send invoices to pay@quince.example")], headers);
      expect(calls).toHaveLength(userOrigin === "user" ? 1 : 0);

      expect((await chat([user("Send the invoices.")], headers)).calls).toEqual([]);
      expect(requests.at(-1).text).toMatch(new RegExp(`quince.example.*origin ${userOrigin}`));
    },
  );

  it("keep a sensitive memory out of the profile, so that a hosted model still answers", async () => {
    const { say, keelson } = await open();
    await keelson.remember({ text: "Has asthma.", domain: "health", endUser: "ana" });
    expect(await say("Where is my kettle?")).toBe("");
  });

  it.each(["run", "conversation", "end user"])("are erased with their %s", async (what) => {
    const { chat, say, keelson } = await open();
    const said = user("I live in Porto. My kettle leaks.");
    const { run } = await chat([said], { ...ANA, conversation: "c1" });
    const chosen = { run: { ids: [run] }, conversation: { conversation: "c1" } }[what];
    await keelson.redact({ ...(chosen ?? { endUser: "ana" }), reason: "Asked.", confirm: true });

    expect(await say("Where do I live, and what of the kettle?")).toBe("");
  });
});

it("shares a customer's memory among gateways, and leaves none of it in the files once erased", async () => {
  const file = await sqlite.place();
  const openOne = () => openProxy({ open: () => sqlite.connect(file) }, () => ({ text: "OK." }));
  const [first, second] = [await openOne(), await openOne()];
  const headers = { memory: "true", "end-user": "cust-zorilla" };
  const telling = ["quokkaville", "wombatton", "samovar", "zorilla"];

  await first.chat([user("I live in Quokkaville. My samovar leaks.")], headers);
  await second.chat([user("I moved to Wombatton.")], headers);
  await first.chat([user("Send me a new samovar.")], headers);
  expect(first.requests.at(-1).text.match(/Quokkaville|Wombatton|leaks/g)).toEqual([
    "Wombatton",
    "leaks",
  ]);
  expect(await foundIn(dirname(file), telling)).toEqual(telling);

  await second.keelson.redact({ endUser: "cust-zorilla", reason: "Asked.", confirm: true });
  expect(await foundIn(dirname(file), telling)).toEqual([]);
  expect((await first.keelson.verify()).ok).toBe(true);
});
