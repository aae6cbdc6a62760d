import { createInstalledStore, type InstalledStoreDeps } from "@keelson/artifact-store";
import {
  type Component,
  createComponentTool,
  isTestFile,
  readComponent,
  testComponent,
} from "@keelson/capabilities";
import { parseJsonObject, toCanonicalJson } from "@keelson/core-contracts";
import { SYSTEM_CALLER } from "@keelson/memory";
import type { Subject } from "@keelson/promotion";
import type { RunStores } from "@keelson/runs";
import { listToolUses, readRunSuccess } from "@keelson/runs";
import { requireNoCredential } from "@keelson/safety";
import { ComponentKind } from "../code/components.js";
import { createRevisionParts, type Revision, toRevisionDraft } from "./revisions.js";

type TestedComponent = Component & { testsPassed: number };

/** The code is not approved yet, so the combined component gets no folders and no variables. */
const combineCodeAndTests = (code: Component, { files }: Component): Component => ({
  ...code,
  reads: [],
  writes: [],
  passEnv: [],
  files: [...code.files.filter((file) => !isTestFile(file)), ...files.filter(isTestFile)],
});

/** Teaches promotion to revise a component, from a folder. */
export function createComponentSubject(
  deps: InstalledStoreDeps & RunStores,
): Subject<Revision<TestedComponent>> {
  const { readRevised, common } = createRevisionParts<TestedComponent>(deps, (tx, body) =>
    createInstalledStore(deps, ComponentKind).put(tx, SYSTEM_CALLER, body),
  );

  return {
    ...common,
    async draft({ from = "" }) {
      const component = await readComponent(from);
      await requireNoCredential(from, component);
      const installed = await createInstalledStore(deps, ComponentKind).find(component.name);
      // The revision has to pass at least the tests of the version that it revises.
      const revision = toRevisionDraft(installed, {
        ...component,
        testsPassed: installed.body.testsPassed,
      });
      return {
        ...revision,
        origin: "external",
        sources: [],
        summary: `Revise the component ${component.name}.`,
      };
    },

    async verify(candidate, signal) {
      const [{ body }, was] = [candidate.body.content, await readRevised(candidate)];
      const fail = (detail: string) => ({ basis: "observed", passed: false, detail }) as const;
      if (!was || toCanonicalJson(body) === toCanonicalJson(was))
        return fail("It changes nothing.");
      const own = await testComponent(combineCodeAndTests(body, body), signal);
      if (!own.passed) return fail(own.reason);
      const old = await testComponent(combineCodeAndTests(body, was), signal);
      if (!old.passed) return fail(`With the installed version's tests, ${old.reason}`);
      return {
        basis: "observed",
        passed: true,
        detail: `Its own tests pass (${own.tests}), and so do the installed version's (${old.tests}).`,
      };
    },

    async measure(candidate, signal) {
      const [{ body }, was] = [candidate.body.content, await readRevised(candidate)];
      const files = body.files.filter(isTestFile);
      async function countPassing(code: Component | undefined) {
        let count = 0;
        for (const file of files)
          if (
            code &&
            (await testComponent(combineCodeAndTests(code, { ...body, files: [file] }), signal))
              .passed
          )
            count += 1;
        return count;
      }
      const [before, after] = [await countPassing(was), await countPassing(body)];
      return {
        basis: "observed",
        metric: "how many of its test files pass",
        better: "higher",
        before,
        after,
        samples: files.length,
      };
    },

    async findWidening(candidate) {
      const [{ body }, was] = [candidate.body.content, await readRevised(candidate)];
      const wider =
        (["reads", "writes", "passEnv"] as const).find((list) =>
          body[list].some((one) => !was?.[list].includes(one)),
        ) ??
        (["seconds", "memoryMb", "idempotent"] as const).find(
          (limit) => body[limit] > (was?.[limit] ?? 0),
        );
      return wider && `Its ${wider} would go beyond the installed version's.`;
    },

    floor: 0.7,
    /**
     * Real arguments are only checked against the schema, since unapproved code could send them
     * out.
     */
    async replayRuns({ body: { content } }, since) {
      const { name, validate } = createComponentTool(content.body, "", async () => false);
      const runs = new Map<string, boolean>();
      for (const use of await listToolUses(deps, { since }))
        if (use.name === name)
          runs.set(
            use.run,
            (runs.get(use.run) ?? true) && !validate(parseJsonObject(use.arguments) ?? {}),
          );
      return [...runs.values()];
    },

    async judge({ body: { content } }, run) {
      const uses = (await listToolUses(deps, { stream: run })).filter(
        ({ name }) => name === content.body.name,
      );
      if (uses.length === 0) return undefined;
      return uses.every(({ isError }) => !isError) && (await readRunSuccess(deps, run)) !== false;
    },
  };
}
