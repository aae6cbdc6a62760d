import { OWNER } from "@keelson/core-contracts";
import { scriptedEngine } from "@keelson/runtime";
import { discordApp, httpServer } from "@keelson/test-support";
import {
  InteractionResponseFlags,
  InteractionResponseType,
  InteractionType,
  verifyKey,
} from "discord-interactions";
import { expect, it, vi } from "vitest";
import { openGateway } from "../testing/open-gateway.ts";
import { listDiscordCommands } from "./commands.ts";

const [ANA, KID] = [{ id: "11" }, { id: "22" }];
const PING = { type: InteractionType.PING };

async function openDiscord(config, options) {
  const opened = await openGateway([], config, options);
  const { keelson, url } = opened;
  const app = discordApp();
  await keelson.channelAdd({ name: "family", publicKey: app.publicKey });
  await keelson.channelApprove({ name: "family" });
  for (const [name, trust, { id }] of [
    ["Ana", "delegate", ANA],
    ["Kid", "sub-user", KID],
  ]) {
    await keelson.entityCreate({ name, trust });
    await keelson.entityBind({ entity: name, channel: "family", identifier: id });
  }
  const deliver = (signed, channel = "family") => fetch(`${url}/discord/${channel}`, signed);
  const send = async (interaction) => (await deliver(app.signed(interaction))).json();
  const say = async (...command) => (await send(app.command(...command))).data;
  const press = async (...button) => (await send(app.press(...button))).data;
  return { ...opened, app, deliver, send, say, press };
}

it("takes exactly the signatures that Discord's own library does, and answers 401 to the rest", async () => {
  const { app, deliver } = await openDiscord();
  const good = app.signed('{ "type": 1, "note": "é" }');
  const withHeader = (name, value) => ({
    ...good,
    headers: { ...good.headers, [`x-signature-${name}`]: value },
  });
  const requests = [
    good,
    { ...good, body: good.body.replaceAll(" ", "") },
    withHeader("timestamp", `${Number(good.headers["x-signature-timestamp"]) + 1}`),
    withHeader("ed25519", "00".repeat(64)),
    withHeader("ed25519", "no"),
    discordApp().signed(PING),
  ];
  for (const [at, request] of requests.entries()) {
    const { "x-signature-ed25519": signature, "x-signature-timestamp": timestamp } =
      request.headers;
    expect(await verifyKey(request.body, signature, timestamp, app.publicKey)).toBe(at === 0);
    expect((await deliver(request)).status).toBe(at === 0 ? 200 : 401);
  }
  expect(await (await deliver(good)).json()).toEqual({ type: InteractionResponseType.PONG });
  expect((await deliver({ ...good, headers: {} })).status).toBe(401);
  expect((await deliver(app.signed("{"))).status).toBe(400);
  for (const channel of ["api", "other", "%00"])
    expect((await deliver(good, channel)).status).toBe(404);
});

it("does nothing for a request that is old or comes again", async () => {
  const { app, deliver, send, keelson } = await openDiscord();
  const question = app.command(ANA, "whoami");
  expect((await deliver(app.signed(question, Date.now() - 6 * 60_000))).status).toBe(401);
  expect((await send(question)).data.content).toMatch(/^You are Ana/);
  expect((await send(question)).data.content).toBe("This request has been received before.");
  expect((await keelson.entityShow({ entity: "Ana" })).interactions).toBe(1);
});

it("answers a ping while the channel is closed, and no command", async () => {
  const { app, deliver, send, say, keelson } = await openDiscord();
  await keelson.channelSuspend({ name: "family" });
  expect([await send(PING), (await say(ANA, "whoami")).content]).toEqual([
    { type: 1 },
    expect.stringMatching(/is suspended/),
  ]);
  await keelson.channelRevoke({ name: "family" });
  expect((await deliver(app.signed(PING))).status).toBe(404);
});

it("remembers and answers, to the asker alone, with stored text as text", async () => {
  const { app, send, say } = await openDiscord();
  const text = "The **gate** code is at [here](https://evil.test) <@11> @everyone :smile: `x`";
  const { member, ...direct } = app.command(KID, "remember", { text });
  expect((await send({ ...direct, user: member.user })).data.content).toBe("Remembered.");

  const { type, data } = await send(
    app.command(ANA, "ask", { question: "Where is the gate code?" }),
  );
  expect([type, data.allowed_mentions]).toEqual([
    InteractionResponseType.CHANNEL_MESSAGE_WITH_SOURCE,
    { parse: [] },
  ]);
  expect(data.flags & InteractionResponseFlags.EPHEMERAL).not.toBe(0);
  expect(data.content.replace(/\\(.)/g, "$1")).toContain(`origin external: "${text}"`);
  expect(data.content.replace(/\\./g, "")).not.toMatch(/[*[\]<>@`]|:\/\/|:smile:/);

  expect((await say({ id: "33" }, "ask", { question: "Where is the gate code?" })).content).toMatch(
    /^You have no access/,
  );
  expect((await say(ANA, "remember", { text: "x", origin: "reviewed" })).content).toMatch(
    /^\/remember is not/,
  );
  expect((await say(ANA, "constructor")).content).toMatch(/^\/constructor is not/);
});

it("keeps a long answer within Discord's length", async () => {
  const { say, keelson } = await openDiscord();
  for (const n of [1, 2, 3]) await keelson.remember({ text: `Banner ${n} is ${"*".repeat(380)}` });
  const { content } = await say(ANA, "ask", { question: "What is the banner?" });
  expect(content).toMatch(/[^\\]\n\(Cut short here\.\)$/);
  expect(content.length).toBeLessThanOrEqual(2000);
});

it("shows a held call that waits behind a promotion, which cannot be answered here", async () => {
  let time = Date.now();
  const model = Object.entries({ slow: 900, quick: 100 }).map(([name, ms]) => ({
    name,
    async complete() {
      time += ms;
      return { text: "OK", calls: [], cutOff: false };
    },
  }));
  const { say, keelson } = await openDiscord({ model, now: () => ++time });
  const { id } = await keelson.promotionPropose({
    kind: "routes",
    name: "models",
    order: ["quick"],
  });
  for (let round = 0; round < 10 && (await keelson.inbox()).items.length === 0; round += 1) {
    for (let run = 0; run < 5; run += 1) await keelson.run({ task: "Say something." });
    await keelson.promotionAdvance({ id });
  }
  // Only an owner with no ceiling may decide on routes, and so finds them in the inbox.
  await keelson.channelEdit({ name: "family", sensitivity: "secret" });
  const user = { id: "44" };
  await keelson.entityBind({ entity: OWNER.entityId, channel: "family", identifier: user.id });
  const owner = await keelson.authenticate({ channel: "family", person: { identifier: user.id } });
  expect((await keelson.as(owner).inbox()).items).toMatchObject([{ id, kind: "promotion" }]);
  expect((await say(user, "approvals")).content).toMatch(/^Nothing waits/);

  await keelson.gate
    .conversation(OWNER, { entrance: "test", conversation: "c" })
    .judge({ id: "1", name: "send_mail", arguments: '{"to":"a.test"}' });
  expect((await say(user, "approvals")).content).toMatch(/^1 of 1.*a\.test/s);
});

it("lets whoever has the right approve a held call with a button, once, and only one that was shown whole", async () => {
  const { say, press, keelson } = await openDiscord();
  const conversation = keelson.gate.conversation(OWNER, { entrance: "test", conversation: "c" });
  const mail = (body) =>
    conversation.judge({
      id: "1",
      name: "send_mail",
      arguments: JSON.stringify({ to: "a.test", body }),
    });
  await mail("Short");
  await mail("Long ".repeat(500));
  const labelsOf = ({ components }) =>
    components.flatMap((row) => row.components.map(({ label }) => label));

  const first = await say(ANA, "approvals");
  expect([first.content, labelsOf(first)]).toEqual([
    expect.stringContaining('"body":"Short"'),
    ["Approve", "Conversation", "Decline", "Skip"],
  ]);
  const [approve, , , skip] = first.components[0].components;
  expect(labelsOf(await press(ANA, skip))).toEqual(["Decline", "Skip"]);
  expect((await say(KID, "approvals")).content).toMatch(/^Nothing waits/);
  expect((await press(KID, approve)).content).toMatch(/control:approve/);
  expect((await mail("Short")).proceeds).toBe(false);

  const next = await press(ANA, approve);
  expect(next.content).toMatch(/is approved.*too long to show/s);
  await press(ANA, next.components[0].components[0]);
  expect((await mail("Long ".repeat(500))).verdict.reason).toBe("person_declined");
  expect([(await mail("Short")).proceeds, (await mail("Short")).proceeds]).toEqual([true, false]);
  expect((await press(ANA, approve)).content).toMatch(/has been used/);

  const id = conversation.context.run;
  expect((await say(KID, "runs", { action: "pause", id })).content).toMatch(/control:pause/);
  await say(ANA, "runs", { action: "pause", id });
  expect((await say(ANA, "runs")).content).toMatch(/: paused/);
});

it("says what the button for a conversation allows, and allows that", async () => {
  const { say, press, keelson } = await openDiscord();
  const conversation = keelson.gate.conversation(OWNER, { entrance: "test", conversation: "c" });
  const mail = (to, body) =>
    conversation.judge({ id: "1", name: "send_mail", arguments: JSON.stringify({ to, body }) });
  await mail("a.test", "One");
  const { content, components } = await say(ANA, "approvals");
  expect(content).toMatch(/also allows .*"a\.test", for the rest/);
  await press(ANA, components[0].components[1]);
  expect([(await mail("a.test", "Two")).proceeds, (await mail("b.test", "Two")).proceeds]).toEqual([
    true,
    false,
  ]);
});

it("promises a slow answer, and delivers it with the interaction's token when Discord has room", async () => {
  const edits = [];
  const api = await httpServer(({ method, url, text }, response) => {
    const isFirst = edits.push({ method, url, ...JSON.parse(text) }) === 1;
    response.writeHead(isFirst ? 429 : 200).end(JSON.stringify({ retry_after: 0.01 }));
  });
  let answer;
  const slow = new Promise((resolve) => {
    answer = () => resolve({ text: "" });
  });
  const { app, send, errors } = await openDiscord(
    { model: scriptedEngine([() => slow]) },
    { discordApi: api.url },
  );
  const question = app.command(ANA, "ask", { question: "How tall is Everest?" });

  expect(await send(question)).toEqual({
    type: InteractionResponseType.DEFERRED_CHANNEL_MESSAGE_WITH_SOURCE,
    data: { flags: InteractionResponseFlags.EPHEMERAL },
  });
  answer();
  await vi.waitFor(() => expect(edits).toHaveLength(2), 10_000);
  expect([edits[1], errors]).toMatchObject([
    {
      method: "PATCH",
      url: `/webhooks/77/${question.token}/messages/@original`,
      content: "Not known.",
    },
    [],
  ]);
});

it("slows one user down, and not the others", async () => {
  const { say } = await openDiscord(
    {},
    {
      now: (
        (time) => () =>
          time
      )(Date.now()),
    },
  );
  for (let n = 0; n < 60; n += 1) await say({ id: "33" }, "whoami");
  expect((await say({ id: "33" }, "whoami")).content).toMatch(/^That is too many/);
  expect((await say(ANA, "whoami")).content).toMatch(/^You are Ana/);
});

it("describes its commands within Discord's rules for registering them", () => {
  const commands = listDiscordCommands();
  expect(commands.map(({ name }) => name)).toEqual([
    "ask",
    "remember",
    "approvals",
    "runs",
    "whoami",
  ]);
  for (const { name, description } of commands.flatMap((command) => [command, ...command.options]))
    expect(`${name} ${description}`).toMatch(/^[a-z]{1,32} .{1,100}$/);
  for (const { options } of commands)
    expect(options.map(({ required }) => (required ? "r" : "o")).join("")).toMatch(/^r*o*$/);
});
