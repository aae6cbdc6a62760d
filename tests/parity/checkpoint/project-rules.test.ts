import { rmSync } from "node:fs";
import { OWNER } from "@keelson/core-contracts";
import { definePolicy } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";
import { createDisk } from "../support/repositories.ts";

const policy = definePolicy({
  version: 1,
  tools: { deploy: { effect: "write" } },
  projects: { shop: { tools: { deploy: { effect: "write", verdict: "deny" } } } },
});
const REMOTE = "git@git.example.com:acme/shop";

describe.each(engines)("a project's own rules on $name", (engine) => {
  async function open() {
    const [disk, { keelson }] = [createDisk(), await openKeelson(engine, { policy })];
    async function deploy(caller, options) {
      const own = keelson.gate.conversation(caller, {
        entrance: "test",
        conversation: "c",
        ...options,
      });
      const { verdict } = await own.judge({
        id: crypto.randomUUID(),
        name: "deploy",
        arguments: "{}",
      });
      return `${own.context.project} ${verdict.verdict}`;
    }
    async function deployIn(path) {
      const folder = disk.at(path);
      return deploy(await keelson.host.identifyOperator({ folder }, "remember"), { folder });
    }
    return { disk, keelson, deploy, deployIn };
  }

  it("apply to the calls that name the project, and to policy check", async () => {
    const { keelson, deploy } = await open();

    expect(await deploy(OWNER, { project: "shop" })).toBe("shop deny");
    expect(await deploy(OWNER, { project: "blog" })).toBe("blog allow");
    expect(await keelson.policyCheck({ tool: "deploy", project: "shop" })).toMatchObject({
      verdict: { verdict: "deny", rule: "deploy in project shop" },
      rules: [{ id: "deploy" }, { id: "deploy in project shop" }],
    });
  });

  it("stay with a repository that is given another project", async () => {
    const { disk, deployIn } = await open();
    disk.init("shop", REMOTE);
    disk.init("blog");
    expect([await deployIn("shop"), await deployIn("blog")]).toEqual(["shop deny", "blog allow"]);

    disk.init("shop/inner");
    disk.put("shop/.keelson-project", "free");
    disk.clone("shop", "copy", REMOTE);
    disk.put("copy/.keelson-project", "loose");
    expect([await deployIn("shop/inner"), await deployIn("shop"), await deployIn("copy")]).toEqual([
      "inner deny",
      "free deny",
      "loose deny",
    ]);
  });

  it("stay with a repository that loses the file that named its project", async () => {
    const { disk, deployIn } = await open();
    disk.init("web");
    disk.put("web/.keelson-project", "shop");
    expect(await deployIn("web")).toBe("shop deny");

    rmSync(disk.at("web/.keelson-project"));
    expect(await deployIn("web")).toBe("web deny");
  });
});
