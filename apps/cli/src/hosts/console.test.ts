import { once } from "node:events";
import { cliIn, httpServer, startNode } from "@keelson/test-support";
import { describe, expect, it } from "vitest";

/** Runs the command with a key of this profile, since a test has no terminal. */
async function consoleIn(cli, port, profile = "reviewer") {
  const key = (await cli.run("key", "create", profile, "--profile", profile)).stdout.trim();
  const { args, cwd, env } = cli.command("console", "--port", `${port}`, "--json");
  return startNode(args, { cwd, env: { ...env, KEELSON_KEY: key } });
}

const printedBy = async ({ child }) => JSON.parse((await once(child.stdout, "data"))[0]);

async function pageAt({ url, link }, path = "") {
  const [cookie] = (await fetch(link, { redirect: "manual" })).headers.getSetCookie();
  return (
    await fetch(`${url}/console${path}`, { headers: { cookie: cookie.split(";")[0] } })
  ).text();
}

describe("keelson console", () => {
  it("gives a link to the gateway that is up, and ends", async () => {
    const cli = cliIn();
    const { url } = await cli.serve();
    const { code, stdout } = await (await consoleIn(cli, new URL(url).port)).ended;
    expect([code, JSON.parse(stdout).url]).toEqual([0, url]);
    expect(await pageAt(JSON.parse(stdout))).toContain("Nothing waits for you");
  });

  it("starts its own where something else has the port, and tells that no token", async () => {
    const heard = [];
    const other = await httpServer(
      (request, response) => heard.push(request.url) && response.end("yes"),
    );
    const cli = cliIn();
    await cli.run("remember", "We deploy on Tuesdays.");
    const started = await consoleIn(cli, new URL(other.url).port);
    const printed = await printedBy(started);
    expect(await pageAt(printed, "/memory")).toContain("We deploy on Tuesdays.");
    expect(heard).toEqual([expect.not.stringContaining(printed.link.split("/").at(-1))]);
    started.child.kill("SIGTERM");
    expect((await started.ended).code).toBe(0);
  });

  it("gives no link to an agent, with a key or without", async () => {
    const cli = cliIn();
    for (const { code, stdout } of [
      await cli.run("console", "--port", "0"),
      await (await consoleIn(cli, 0, "agent")).ended,
    ])
      expect([code > 0, stdout.includes("/link/")]).toEqual([true, false]);
  });

  it("opens on the demo's data", async () => {
    const page = await pageAt(await printedBy(cliIn().start("demo", "--console", "--json")));
    expect(page).toMatch(/Held call.*<mark>.*Conflicts with/s);
  });
});
