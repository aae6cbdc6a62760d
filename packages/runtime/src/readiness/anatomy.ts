import { createInstalledStore } from "@keelson/artifact-store";
import { ComponentKind, SkillKind } from "@keelson/execution";
import { readStoredMacros } from "@keelson/learning";
import { listCandidates, OPEN_STAGES } from "@keelson/promotion";
import { WorkflowKind } from "@keelson/workflows";
import { z } from "zod";
import type { StatusDeps } from "./deps.js";

export const Anatomy = z.array(z.object({ part: z.string(), members: z.array(z.string()) }));

/** Lists what this Keelson is made of. A part with no members is left out. */
export async function readAnatomy(services: StatusDeps): Promise<z.infer<typeof Anatomy>> {
  const { database, diagnostics, registry, model, providers, schedules, learning } = services;
  const versions = (all: readonly { version: string; body: { name: string } }[]) =>
    all.map(({ version, body }) => `${body.name} ${version}`);
  const routes = (all: readonly { name: string; local?: boolean }[] = []) =>
    all.map(({ name, local }) => (local ? `${name} (local)` : name));
  const sources = [...registry.tools.values()].map(({ source }) =>
    source.replace(/^code:.*/, "components"),
  );

  const parts = {
    store: [
      `${database.dialect.name}, ${(((await diagnostics.disk?.())?.bytes ?? 0) / 1e6).toFixed(1)} MB`,
    ],
    models: routes(model?.routes),
    providers: routes(providers.routes),
    tools: [...new Set(sources)].map(
      (source) => `${sources.filter((one) => one === source).length} from ${source}`,
    ),
    workflows: versions(await createInstalledStore(services, WorkflowKind).listActive()),
    skills: versions(await createInstalledStore(services, SkillKind).listActive()),
    components: versions(await createInstalledStore(services, ComponentKind).listActive()),
    macros: versions((await readStoredMacros(learning)).filter(({ body }) => !body.demotion)),
    candidates: (await listCandidates(services, OPEN_STAGES)).map(
      ({ id, status, body }) => `${body.kind} at ${status} (${id})`,
    ),
    schedules: (await schedules.list()).all.flatMap(({ name, paused }) => (paused ? [] : name)),
  };
  return Object.entries(parts).flatMap(([part, members]) =>
    members.length > 0 ? { part, members } : [],
  );
}
