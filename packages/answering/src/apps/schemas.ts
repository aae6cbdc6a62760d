import { type ArtifactStore, bodyOf, defineArtifactKind } from "@keelson/artifact-store";
import { FULL_GRANT } from "@keelson/core-contracts";
import { AppId, stableId } from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import QuickLRU from "quick-lru";
import { BUILT_IN } from "./built-in.js";
import { compile, type Validate } from "./compile.js";
import { Definition } from "./manifest.js";

export const EventSchema = defineArtifactKind({
  kind: "event_schema",
  body: Definition.extend({ app: AppId }),
  lifecycle: { active: [] },
  collectable: [],
});

export interface SchemaKey {
  readonly app: string;
  readonly type: string;
  readonly version: number;
}

export const schemaIdOf = ({ app, type, version }: SchemaKey) =>
  stableId("sch", app, type, `${version}`);

export interface Schema extends Definition {
  validator(): Promise<Validate>;
}

export interface Schemas {
  find(reader: Reader, key: SchemaKey): Promise<Schema | undefined>;
  /** Those that apps have registered, in that order. */
  all(reader: Reader): Promise<(Definition & { app: string })[]>;
}

function usable(definition: Definition): Schema {
  let compiled: Promise<Validate> | undefined;
  function validator() {
    compiled ??= compile(definition);
    // A busy moment can make it too slow once.
    compiled.catch(() => {
      compiled = undefined;
    });
    return compiled;
  }
  return { ...definition, validator };
}

/** A schema never changes, so each process may keep the ones that it has read. */
export function createSchemas(artifacts: ArtifactStore): Schemas {
  const known = new QuickLRU<string, Schema>({ maxSize: 1000 });
  return {
    async find(reader, key) {
      const builtIn = BUILT_IN.find(
        ({ type, version }) => type === key.type && version === key.version,
      );
      const name = builtIn ? key.type : `${key.app} ${key.type} ${key.version}`;
      if (!known.has(name)) {
        const definition =
          builtIn ?? bodyOf(EventSchema, await artifacts.get(reader, FULL_GRANT, schemaIdOf(key)));
        if (definition) known.set(name, usable(definition));
      }
      return known.get(name);
    },

    async all(reader) {
      const found = [];
      for await (const artifact of artifacts.list(reader, FULL_GRANT, { kind: EventSchema.kind }))
        found.push(bodyOf(EventSchema, artifact) ?? []);
      return found.flat();
    },
  };
}
