import { cpSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { LOCAL_AGENT } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { canRace, contractEngines, engines } from "../support/engines.ts";
import { openKeelson, redact } from "../support/keelson.ts";
import { createDisk, workOn } from "../support/repositories.ts";

const ACME = "git@github.com:acme/api.git";
const GLOBEX = "git@github.com:globex/api.git";
const OLD = "We deploy to acme-prod.";

/** A store in which acme/api has one memory. */
async function start(engine, remote = ACME, options = {}) {
  const disk = createDisk();
  const { keelson } = await openKeelson(engine);
  const work = workOn(disk, keelson);
  disk.init("acme/api", remote, options);
  await work.remember("acme/api", OLD);
  return { keelson, ...disk, ...work };
}

describe.each(engines)("a repository's project, on $name", (engine) => {
  it("is not shared with another of the same name, with or without a remote or a commit", async () => {
    const { init, projectOf, recall, handOver } = await start(engine);
    init("work/api", GLOBEX);
    init("local/api");
    init("other/local/api", undefined, { isEmpty: true });
    init("default");

    const paths = ["work/api", "local/api", "other/local/api"];
    for (const path of paths) {
      expect(await recall(path, "deploy")).toEqual([]);
      expect(await handOver(path)).not.toContain("acme-prod");
    }
    const names = [];
    for (const path of ["acme/api", ...paths]) names.push(await projectOf(path));
    expect(names).toEqual(["api", "globex-api", "local-api", "local-api-2"]);
    expect(await projectOf("default")).toMatch(/.-default$/);
  });

  it("is found by clones of any name, spelling or depth, and by worktrees", async () => {
    const { clone, git, projectOf } = await start(engine);
    clone("acme/api", "https", "https://kit:hunter2@GitHub.com/acme/api");
    clone("acme/api", "shallow", "ssh://git@github.com:22/acme/api", "--depth=1");
    clone("acme/api", "short", "gh:acme/api");
    git("short", "config", "url.https://github.com/.insteadOf", "gh:");
    git("short", "remote", "rename", "origin", "github");
    clone("acme/api", "local");
    clone("acme/api", "bare.git", ACME, "--bare");
    git("bare.git", "worktree", "add", "../of-bare");
    git("acme/api", "worktree", "add", "../../feature");

    for (const path of ["https", "shallow", "short", "local", "of-bare", "feature"])
      expect(await projectOf(path), path).toBe("api");
  });

  it("goes by the first commit where there is no remote, even one that was made later", async () => {
    const { at, commit, projectOf } = await start(engine, "", { isEmpty: true });
    commit("acme/api");
    cpSync(at("acme/api"), at("copy"), { recursive: true });
    commit("copy");

    expect(await projectOf("copy")).toBe("api");
  });

  it("stays when the repository moves, or gains, changes or loses its remote", async () => {
    const { at, git, clone, projectOf } = await start(engine, "");
    git("acme/api", "remote", "add", "origin", ACME);
    clone("acme/api", "early", ACME);
    expect(await projectOf("early")).toBe("api");

    renameSync(at("acme/api"), at("renamed"));
    for (const path of ["renamed", "early"])
      git(path, "remote", "set-url", "origin", "https://gitlab.com/newco/backend");
    expect([await projectOf("early"), await projectOf("renamed")]).toEqual(["api", "api"]);
    git("renamed", "remote", "remove", "origin");
    expect(await projectOf("renamed")).toBe("api");
  });

  it("is not that of a fork, of a template, or of what was in its folder before", async () => {
    const { at, git, clone, init, projectOf } = await start(engine);
    clone("acme/api", "fork", GLOBEX);
    git("fork", "remote", "add", "upstream", ACME);
    expect(await projectOf("fork")).toBe("fork");

    git("acme/api", "remote", "set-url", "origin", "git@github.com:client/shop.git");
    clone("acme/api", "second", ACME);
    expect(await projectOf("second")).toBe("second");

    rmSync(at("acme/api"), { recursive: true });
    init("acme/api", "git@github.com:initech/api.git");
    expect(await projectOf("acme/api")).toBe("initech-api");
    clone("fork", "again", "git@github.com:client/shop.git");
    expect(await projectOf("again")).toBe("api");
  });

  it("is not shared by two clones of a template that have dropped its remote", async () => {
    const { at, git, put, clone, projectOf } = await start(engine);
    for (const path of ["one", "two"]) {
      clone("acme/api", path);
      git(path, "remote", "remove", "origin");
      const log = `${path}/.git/logs/HEAD`;
      put(log, readFileSync(at(log), "utf8").replace(/file:.*/, ACME));
    }

    expect([await projectOf("one"), await projectOf("two")]).toEqual(["one", "two"]);
  });

  it("is left by a clone that becomes a fork, which recalls only what it knew by then", async () => {
    const { git, clone, remember, recall, placeOf } = await start(engine);
    clone("acme/api", "shop", ACME);
    await remember("shop", "Staging has no deploy key.");
    git("shop", "remote", "set-url", "origin", GLOBEX);
    await remember("shop", "Globex wants each deploy announced.");
    await remember("acme/api", "Acme audits each deploy.");

    const before = ["Staging has no deploy key.", OLD];
    expect(await recall("shop", "deploy")).toEqual([
      "Globex wants each deploy announced.",
      ...before,
    ]);
    expect(await recall("acme/api", "deploy")).toEqual(["Acme audits each deploy.", ...before]);
    expect((await placeOf("shop")).notice.text).toContain("keelson project link api");
  });

  it("is the superproject's in a submodule, which also recalls its own", async () => {
    const { at, init, git, remember, recall, projectOf } = await start(engine);
    init("lib", "git@github.com:oss/lib.git");
    await remember("lib", "A deploy of the library needs a tag.");
    git("acme/api", "submodule", "add", at("lib"), "vendor/lib");

    expect(await projectOf("acme/api/vendor/lib")).toBe("api");
    expect(await recall("acme/api/vendor/lib", "deploy")).toEqual([
      "A deploy of the library needs a tag.",
      OLD,
    ]);
    expect(await recall("acme/api", "deploy")).toEqual([OLD]);
  });

  it("is not taken by an archive that ships a .git, unless it has the history", async () => {
    const { at, put, init, git, clone, recall } = await start(engine);
    git("acme/api", "worktree", "add", "../../feature");
    put("file/.git", "gitdir: ../acme/api/.git\n");
    put("tree/.git", "gitdir: ../acme/api/.git/worktrees/feature\n");
    put("common/.git/commondir", "../../acme/api/.git\n");
    put("link/README", "");
    symlinkSync(at("acme/api/.git"), at("link/.git"));
    init("remote", ACME);
    init("path", "../acme/api");
    clone("acme/api", "restored", ACME);
    for (const path of ["remote", "path", "restored"]) utimesSync(at(`${path}/.git/config`), 1, 1);

    for (const path of ["file", "tree", "common", "link", "remote", "path"])
      expect(await recall(path, "deploy"), path).toEqual([]);
    expect(await recall("restored", "deploy")).toEqual([OLD]);
  });

  it("is one that was made by name only if the repository was there first", async () => {
    const { keelson, init, projectOf } = await start(engine);
    init("shop");
    for (const project of ["shop", "support"]) await keelson.remember({ text: OLD, project });
    await setTimeout(20);
    init("support", "git@github.com:stranger/support.git");

    expect([await projectOf("shop"), await projectOf("support")]).toEqual([
      "shop",
      "stranger-support",
    ]);
  });

  it("is one that a .keelson-project asks for if it is new, or once a person has agreed", async () => {
    const { keelson, at, init, clone, put, link, placeOf, projectOf } = await start(engine);
    init("pad", "git@github.com:oss/pad.git");
    clone("pad", "pad-2", "git@github.com:oss/pad.git");
    for (const path of ["pad", "pad-2", "plain"]) put(`${path}/.keelson-project`, "api\n");
    put("pad/docs/.keelson-project", "manual\n");
    put("pad/etc/.keelson-project", "default\n");

    for (const path of ["pad", "pad-2", "pad/etc"])
      expect(await placeOf(path)).toMatchObject({ project: "pad", notice: { isWaiting: true } });
    expect([await projectOf("pad/docs"), await projectOf("plain")]).toEqual(["manual", undefined]);
    await expect(
      keelson.as(LOCAL_AGENT).projectLink({ name: "api", folder: at("pad") }),
    ).rejects.toMatchObject({ code: "permission_denied" });

    await link("pad", "api");
    await link("pad/etc", "pad");
    expect(await placeOf("pad-2")).toMatchObject({ project: "api", notice: undefined });
    expect(await placeOf("pad/etc")).toMatchObject({ project: "pad", notice: undefined });
    expect(await projectOf("plain")).toBeUndefined();
  });

  it("keeps what it stored within reach when a person links it to another", async () => {
    const { init, link, remember, recall } = await start(engine);
    init("web");
    await remember("web", "A deploy clears the cache.");
    await link("web", "api");

    expect(await recall("web", "deploy")).toEqual(["A deploy clears the cache.", OLD]);
  });

  it.runIf(canRace(engine))("has one name when two processes meet namesakes at once", async () => {
    const [disk, place] = [createDisk(), await engine.place()];
    const open = async () =>
      workOn(disk, (await openKeelson({ open: () => engine.connect(place) })).keelson);
    const [one, other] = [await open(), await open()];
    disk.init("a/api", ACME);
    disk.init("b/api", GLOBEX);
    disk.init("c/api", ACME);

    const [a, b, c] = await Promise.all([
      one.projectOf("a/api"),
      other.projectOf("b/api"),
      other.projectOf("c/api"),
    ]);
    expect([a === b, a === c]).toEqual([false, true]);
  });
});

describe.each(contractEngines)("the record of checkouts, on $name", (engine) => {
  it("is exported without credentials, loaded and erased", async () => {
    const { keelson, ...disk } = await start(engine, "https://kit:hunter2@github.com/acme/api");
    disk.init("globex/api", GLOBEX);
    await disk.remember("globex/api", "We deploy to globex-prod.");
    await keelson.export({ path: disk.at("export.jsonl") });
    expect(readFileSync(disk.at("export.jsonl"), "utf8")).not.toContain("hunter2");

    const loaded = (await openKeelson(engine)).keelson;
    const { methodsIn, recall } = workOn(disk, loaded);
    disk.clone("globex/api", "laptop/api", GLOBEX);
    await (await methodsIn("laptop/api", "import")).import({ path: disk.at("export.jsonl") });
    expect(await recall("laptop/api", "deploy")).toEqual(["We deploy to globex-prod."]);

    await redact(loaded, { project: "globex-api" });
    expect((await loaded.projectList()).checkouts).toMatchObject([
      { project: "api", remote: "github.com/acme/api" },
    ]);
  });
});
