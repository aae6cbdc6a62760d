import { LOCAL_AGENT, OWNER } from "@keelson/core-contracts";
import { createGateway } from "@keelson/gateway";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { contractEngines, sqlite } from "../support/engines.ts";
import { aMessage, clockAt, openKeelson } from "../support/keelson.ts";
import { note, openWorkshop } from "../support/workflows.ts";

/** Asks a new gateway for each page, and keeps its cookies as a browser would. */
function visitorOf(keelson) {
  const cookies = new Map();
  async function send(path, form, headers = {}) {
    const gateway = createGateway(keelson, { version: "1", onError: console.error });
    const response = await gateway(
      new Request(`http://localhost${path.startsWith("/v1") ? "" : "/console"}${path}`, {
        ...(form && { method: "POST", body: new URLSearchParams(form) }),
        headers: { cookie: [...cookies.values()].join("; "), ...headers },
      }),
    );
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    return { status: response.status, headers: response.headers, text: await response.text() };
  }
  return {
    send,
    cookies,
    csrf: async () => /name="csrf" value="(\w+)"/.exec((await send("")).text)[1],
    async withKey(profile, limits = {}) {
      const made = await keelson.keyCreate({ name: profile, profile, ...limits });
      return { ...made, ...(await send("/sign-in", { key: ` ${made.key}\n` })) };
    },
    withLink: async () => send(`/link/${(await keelson.host.sessions.link(OWNER)).token}`),
  };
}

describe.each(contractEngines)("signing in to the console on $name", (engine) => {
  it("takes a link once and within five minutes, for a session of twelve hours", async () => {
    const clock = clockAt("2026-05-01T00:00:00Z");
    const { keelson } = await openKeelson(engine, { now: clock.now });
    const [{ token }, late] = [
      await keelson.host.sessions.link(OWNER),
      await keelson.host.sessions.link(OWNER),
    ];
    const visitors = [visitorOf(keelson), visitorOf(keelson)];
    const answers = await Promise.all(visitors.map(({ send }) => send(`/link/${token}`)));
    expect(answers.map(({ status }) => status).sort()).toEqual([303, 401]);
    const at = answers.findIndex(({ status }) => status === 303);
    expect(answers[at].headers.get("set-cookie")).toMatch(/Path=\/console; HttpOnly; SameSite=Lax/);

    clock.set("2026-05-01T00:05:01Z");
    expect((await visitorOf(keelson).send(`/link/${late.token}`)).text).toContain("has expired");
    expect((await visitors[at].send("")).status).toBe(200);
    clock.set("2026-05-01T12:00:01Z");
    expect((await visitors[at].send("")).status).toBe(401);
  });

  it("lets in a person's key and no agent's, until it is revoked or they sign out", async () => {
    const { keelson } = await openKeelson(engine);
    const { send, withKey, withLink, csrf, cookies } = visitorOf(keelson);
    for (const profile of ["agent", "service"]) {
      expect((await withKey(profile)).text).toContain("Only a person can sign in");
      expect((await send("")).status).toBe(401);
    }
    await expect(keelson.host.sessions.link(LOCAL_AGENT)).rejects.toMatchObject({
      code: "session_refused",
    });
    expect((await send("/sign-in", { key: "nonsense" })).status).toBe(401);

    const { id } = await withKey("reviewer");
    for (const path of ["", "/memory", "/health"]) expect((await send(path)).status).toBe(200);
    await keelson.keyRevoke({ id });
    expect((await send("")).status).toBe(401);

    await withLink();
    const cookie = [...cookies.values()].join("; ");
    await send("/do/sign-out", { csrf: await csrf() });
    expect((await send("", undefined, { cookie })).status).toBe(401);
  });

  it("offers the projects that have only runs too", async () => {
    const { keelson, run, keyed } = await openWorkshop(engine);
    await run([note("done")], {}, { project: "chores" });
    await keelson.remember({ text: "Wombats dig.", project: "zoo" });
    expect((await keelson.projects()).projects).toEqual(["chores", "zoo"]);
    const limited = await keyed({ profile: "reviewer", projects: ["zoo"] });
    expect((await limited.projects()).projects).toEqual(["zoo"]);
  });
});

describe("a session in the console", () => {
  it("changes nothing for a form without its token, or from another site", async () => {
    const { keelson } = await openKeelson(sqlite);
    const [own, other] = [visitorOf(keelson), visitorOf(keelson)];
    await Promise.all([own.withLink(), other.withLink()]);
    const post = async (fields, headers) =>
      (await own.send("/do/open-loop", { text: "Call back.", ...fields }, headers)).status;

    const csrf = await own.csrf();
    expect([
      await post({}),
      await post({ csrf: await other.csrf() }),
      await post({ csrf }, { origin: "https://example.com" }),
    ]).toEqual([403, 403, 403]);
    expect((await keelson.loops()).items).toEqual([]);

    const sent = await own.send("/do/open-loop", {
      csrf,
      text: "Call back.",
      back: "//example.com",
    });
    expect([sent.headers.get("location"), (await keelson.loops()).items.length]).toEqual([
      "/console",
      1,
    ]);
  });

  it("is opened through a proxy that ends TLS, with a secure cookie", async () => {
    const { keelson } = await openKeelson(sqlite);
    const { key } = await keelson.keyCreate({ name: "me", profile: "reviewer" });
    const gateway = createGateway(keelson, {
      version: "1",
      hosts: ["k.example"],
      onError: console.error,
    });
    const headers = { origin: "https://k.example", "x-forwarded-proto": "https" };
    const sent = { method: "POST", headers, body: new URLSearchParams({ key }) };
    const response = await gateway(new Request("http://127.0.0.1:7411/console/sign-in", sent));
    expect(response.headers.get("set-cookie")).toContain("Secure");
  });

  it("is no key to the API, does only what its person may, and allows no inline script", async () => {
    const { keelson } = await openKeelson(sqlite);
    const { id } = await keelson.keyCreate({ name: "app" });
    const { send, withKey, csrf } = visitorOf(keelson);
    await withKey("reviewer");
    expect((await send("/v1/models")).status).toBe(401);
    expect((await send("/do/revoke-key", { id, csrf: await csrf() })).status).toBe(403);

    const policy = (await send("")).headers.get("content-security-policy");
    expect(policy).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|https?:/);
  });

  it("keeps a limited key to its own projects, and offers it no section that is closed", async () => {
    const { send, withKey } = visitorOf((await openKeelson(sqlite)).keelson);
    await withKey("reviewer", { projects: ["zoo"] });
    expect((await send("/memory?project=other")).status).toBe(403);
    const { status, text } = await send("/memory");
    expect([status, text.includes("/console/runs"), text.includes("/console/people")]).toEqual([
      200,
      true,
      false,
    ]);
  });

  it("undoes only the change that was shown, and gives back what was typed after it has ended", async () => {
    const { keelson } = await openKeelson(sqlite);
    const { id } = await keelson.remember({ text: "One." });
    for (const text of ["Two.", "Three."]) await keelson.correct({ id, action: "correct", text });
    const { send, withLink, csrf, cookies } = visitorOf(keelson);
    await withLink();
    const [, revision] = /do\/undo".*?name="revision" value="(\d+)"/.exec(
      (await send(`/memory/${id}`)).text,
    );
    const form = { id, revision, csrf: await csrf() };
    for (const _ of [1, 2]) await send("/do/undo", form);
    expect((await keelson.explain({ id })).item.text).toBe("Two.");

    cookies.clear();
    expect((await send("/do/correct", { ...form, text: "Four." })).text).toContain("Four.");
  });

  it("pages a long list, and gives back what was typed into a form that is refused", async () => {
    const { keelson } = await openKeelson(sqlite);
    const messages = Array.from({ length: 60 }, (_, n) => aMessage(`m${n}`, `Quokka ${n}.`));
    await keelson.import({ path: tempFolder({ "chat.jsonl": messages }) });
    const { send, withLink, csrf } = visitorOf(keelson);
    await withLink();

    const pages = [];
    for (let path = "/memory?show=messages"; path; ) {
      const { text } = await send(path);
      pages.push(text.match(/Quokka \d+/g));
      path = /rel="next" href="\/console([^"]+)"/.exec(text)?.[1].replaceAll("&amp;", "&");
    }
    expect([pages.map(({ length }) => length), new Set(pages.flat()).size]).toEqual([
      [25, 25, 10],
      60,
    ]);

    const { id } = await keelson.remember({ text: "One." });
    await keelson.correct({ id, action: "correct", text: "Two." });
    const refused = await send("/do/correct", {
      id,
      revision: 1,
      text: "Three, at length.",
      csrf: await csrf(),
    });
    expect([refused.status >= 400, refused.text.includes("Three, at length.")]).toEqual([
      true,
      true,
    ]);
  });
});

it("offers only the changes that a built-in entity can take", async () => {
  const { keelson } = await openKeelson(sqlite);
  const { send, withLink } = visitorOf(keelson);
  await withLink();
  const offered = async (id) =>
    (await send(`/people/${id}`)).text.match(/(?<=<summary>)\w+/g) ?? [];
  const { entityId } = await keelson.keyCreate({ name: "bot", profile: "agent" });

  expect(await offered(OWNER.entityId)).toEqual([]);
  expect(await offered(LOCAL_AGENT.entityId)).toEqual(["Elevate", "Demote"]);
  expect(await offered(entityId)).toEqual(["Elevate", "Demote", "Merge", "Revoke"]);
});

it("reads the inbox once for its page and its badge, and nothing else for a poll", async () => {
  const { keelson } = await openKeelson(sqlite);
  const asked = [];
  const as = (caller) =>
    new Proxy(keelson.as(caller), { get: (methods, name) => asked.push(name) && methods[name] });
  const { send, withLink } = visitorOf({ ...keelson, as });
  await withLink();

  await send("");
  expect(asked.splice(0).sort()).toEqual(["inbox", "projects", "whoami"]);
  expect([(await send("/waiting")).text, asked]).toEqual(['{"waiting":"0"}', ["inbox"]]);
});
