import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createKeelson, loadConfig } from "@keelson/runtime";
import { cliIn, filesystemServer, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";

const POLICY =
  "version: 1\ntools:\n  read_text_file: { effect: read }\n  write_file: { effect: write }\n";
const COPY = `name: copy
inputs:
  folder:
steps:
  - id: source
    call: read_text_file
    with:
      path: \${{ inputs.folder }}/a.txt
  - call: write_file
    with:
      path: \${{ inputs.folder }}/b.txt
      content: "Copy: \${{ source.text }}"
`;

function withFiles(files = {}) {
  const folder = tempFolder({ "a.txt": "hello" });
  const config = JSON.stringify({ mcpServers: { files: filesystemServer(folder) } });
  const cli = cliIn({
    "home/config.yaml": config,
    "home/policy.yaml": POLICY,
    "copy.yaml": COPY,
    ...files,
  });
  const copy = join(folder, "b.txt");
  return {
    cli,
    input: ["--input", `folder=${folder}`],
    copied: () => existsSync(copy) && readFileSync(copy, "utf8"),
  };
}

it("simulates a file, runs it up to an approval, and goes on in another process", async () => {
  const asking = COPY.replace("  - call: write_file", "  - approval: Copy ${{ source.text }}?\n$&");
  const { cli, input, copied } = withFiles({ "copy.yaml": asking });
  const predicted = await cli.run("workflow", "run", "copy.yaml", "--simulate", ...input);
  expect(predicted.stdout).toMatch(
    /^predicted source \(read_text_file\).*would be allowed.*judged without what comes from source.*Nothing ran/s,
  );

  const { code, stdout } = await cli.run("workflow", "run", "copy.yaml", ...input);
  const [hold, run] = [/apr_\w+/, /run_\w+/].map((id) => id.exec(stdout)[0]);
  expect([code, copied()]).toEqual([75, false]);
  expect(stdout).toMatch(/waiting +step 2 \(approval\).*not done +step 3 \(write_file\)/s);
  await cli.asPerson("approve", hold);
  expect([(await cli.run("workflow", "resume", run)).code, copied()]).toEqual([0, "Copy: hello"]);
});

it("names the line of a mistake in a file", async () => {
  const cli = cliIn({ "bad.yaml": COPY.replace("source.text", "sorce.text") });
  expect(await cli.run("workflow", "install", "bad.yaml")).toMatchObject({
    code: 64,
    stderr: expect.stringMatching(/bad.yaml:10: .*uses sorce/),
  });
});

it.each([[[]], [["--proxy"]]])(
  "runs schedules that fell due when only keelson mcp %j is up",
  async (flags) => {
    const { cli, input, copied } = withFiles();
    await cli.json("workflow", "install", "copy.yaml");
    // Set two days ago, with no worker up since.
    const config = await loadConfig({ env: cli.command().env, withTools: false });
    const earlier = await createKeelson({
      ...config,
      background: false,
      now: () => Date.now() - 2 * 86_400_000,
    });
    await earlier.scheduleSet({
      name: "copy",
      cron: "@daily",
      inputs: { folder: input[1].slice(7) },
    });
    await earlier.close();
    await cli.json("remember", "The kettle is new.");

    await cli.mcp(undefined, undefined, flags);
    const patiently = { timeout: 40_000, interval: 200 };
    await expect.poll(async () => (await cli.json("inbox")).items, patiently).toHaveLength(1);
    expect(copied()).toBe(false);
    await cli.asPerson("approve", (await cli.json("inbox")).items[0].id);
    await expect.poll(copied, patiently).toBe("Copy: hello");

    const [{ id }] = (await cli.json("reports", "list")).reports;
    expect((await cli.run("reports", "show", id)).stdout).toContain("The kettle is new.");
    expect((await cli.json("reports", "rate", id, "4")).ratings).toMatchObject([{ rating: 4 }]);
  },
);
