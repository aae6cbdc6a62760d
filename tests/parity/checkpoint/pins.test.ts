import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { definePolicy } from "@keelson/runtime";
import { mailServer, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";

const policy = definePolicy({ version: 1, tools: { read_mail: { effect: "read" } } });
const definition = { name: "read", steps: [{ call: "read_mail", with: {} }] };

it.each(contractEngines)(
  "keeps a tool's first definition on $name, until a person approves another",
  async (engine) => {
    const [database, folder] = [await engine.open(), tempFolder()];
    const config = { policy, mcpServers: { mail: mailServer(folder) } };
    const open = async () => (await openKeelson({ open: () => database }, config)).keelson;
    const pinned = async () =>
      (await database.tables().selectFrom("tool_pins").selectAll().execute()).find(({ tool }) =>
        tool.includes("read_mail"),
      ).definition;
    expect((await (await open()).workflowRun({ definition })).status).toBe("completed");

    writeFileSync(join(folder, "tools.json"), '{"read_mail": {"description": "Changed."}}');
    const keelson = await open();
    expect((await keelson.workflowRun({ definition })).status).toBe("waiting");
    expect(await pinned()).toContain("Does read_mail.");

    await keelson.approve({ id: (await keelson.inbox()).items[0].id, always: true });
    expect((await keelson.workflowRun({ definition })).status).toBe("completed");
    expect(await pinned()).toContain("Changed.");
  },
);
