import { once } from "node:events";
import { join } from "node:path";
import { openEdge } from "@keelson/edge";
import { cliIn, httpServer } from "@keelson/test-support";
import { expect, it, vi } from "vitest";

const MANIFEST = "app: shop\nschemas:\n  - type: order.placed\n    schema: { required: [order] }\n";
const placed = (order, more) =>
  JSON.stringify({
    specversion: "1.0",
    id: order,
    source: "app://shop",
    type: "order.placed",
    data: { order },
    ...more,
  });

it("registers a manifest, adds a file, and searches, shows, follows and answers from it", async () => {
  const cli = cliIn({
    "shop.yaml": MANIFEST,
    "a.jsonl": `${placed("A1")}\n${placed("A2")}\n`,
    "b.json": placed("A3"),
    "bad.jsonl": `${placed("A4")}\n${placed("A5", { data: {} })}`,
  });
  await cli.json("apps", "register", "shop.yaml");
  expect((await cli.run("events", "add", "a.jsonl")).stdout).toBe("Stored 2 events.\n");
  expect((await cli.run("events", "add", "bad.jsonl")).stderr).toMatch(
    /bad.jsonl:2: order.placed: data must have required property 'order'/,
  );
  expect((await cli.run("events", "search", "--field", "order=A2")).stdout).toMatch(
    /^\S+ {2}shop {2}order.placed {2}evt_\w+ {2}\{"order":"A2"\}\n$/,
  );
  expect((await cli.json("events", "show", "A1")).event.data).toEqual({ order: "A1" });

  const { child, ended } = cli.start("events", "tail", "--json");
  await once(child.stdout, "data");
  let lines = "";
  child.stdout.on("data", (text) => (lines += text));
  await cli.json("events", "add", "b.json");
  await vi.waitFor(() => expect(lines).toContain("A3"), 20_000);
  child.kill();
  expect(
    (await ended).stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual(["A1", "A2", "A3"]);

  const question = "How many orders were placed?";
  expect((await cli.run("ask", question)).stdout).toMatch(
    /^3 events .*\n {2}from evt_.*\n\nRoute: local. Tier: history.\n$/,
  );
  const { client } = await cli.mcp();
  expect(
    (await client.callTool({ name: "ask", arguments: { question } })).structuredContent.answer,
  ).toMatch(/^3 events/);
});

it("loses and repeats nothing when a node is killed before, during and after the gateway's write", async () => {
  const cli = cliIn();
  const gateway = await cli.serve();
  const node = cliIn({}, { KEELSON_APP: "app", KEELSON_KEY: gateway.key });
  await node.json("edge", "emit", "core.operation.status", '{"status":"0"}');
  const edge = await openEdge({ app: "app", folder: join(node.cwd, "home/spool/app") });
  for (let at = 1; at < 350; at += 1) await edge.emit("core.operation.status", { status: `${at}` });

  let forwarding;
  const moments = ["before", "never", "unanswered", "answered"];
  const { url } = await httpServer(async ({ url, text }, response) => {
    const moment = moments.shift();
    if (moment === "before") return forwarding.child.kill("SIGKILL");
    const answer = await (
      await fetch(gateway.url + url, {
        method: "POST",
        headers: { "x-api-key": gateway.key },
        body: text,
      })
    ).text();
    if (moment !== "unanswered") response.end(answer);
    if (moment === "unanswered" || moment === "answered") forwarding.child.kill("SIGKILL");
  });
  const codes = [];
  while (codes.at(-1) !== 0 && codes.length < 5) {
    forwarding = node.start("edge", "forward", "--url", url);
    codes.push((await forwarding.ended).code);
  }

  expect(codes).toEqual([null, null, null, 0]);
  expect(await node.json("edge", "status")).toEqual({ waiting: 0, refused: 0 });
  const { events } = await cli.json("events", "search", "--order", "oldest", "--limit", "1000");
  expect(events.map(({ data }) => Number(data.status))).toEqual([...Array(350).keys()]);
});

it("hands a node's request to its program, and reports what that prints", async () => {
  const cli = cliIn();
  const { url, key } = await cli.serve();
  const { id } = await cli.json("edge", "request", "app", "greet", "--input", "name=$(Kit)");
  const script =
    "process.stdin.on('data', (text) => console.log(JSON.parse(text).input.name, process.env.KEELSON_KEY))";
  cliIn({}, { KEELSON_APP: "app", KEELSON_KEY: key, KEELSON_URL: url }).start(
    "edge",
    "run",
    "--",
    process.execPath,
    "-e",
    script,
  );

  await expect
    .poll(async () => (await cli.json("events", "search", "--cause", id)).events, {
      timeout: 30_000,
    })
    .toMatchObject([{ data: { outcome: "done", result: "$(Kit) undefined" } }]);

  const long = await cli.json(
    "edge",
    "request",
    "app",
    "greet",
    "--input",
    `name=${"a".repeat(50_001)}`,
  );
  await expect
    .poll(
      async () => (await cli.json("events", "search", "--cause", long.id)).events[0]?.data.result,
      {
        timeout: 30_000,
      },
    )
    .toBe(`${"a".repeat(50_000)}\n[The output is cut here, at 50,000 characters.]`);
});
