import { type ArtifactStore, bodyOf, defineArtifactKind } from "@keelson/artifact-store";
import { AppId, deriveId, FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import QuickLRU from "quick-lru";
import { BUILT_IN } from "./built-in.js";
import { compileSchema, type DataValidator } from "./compile-schema.js";
import { EventTypeDefinition } from "./manifest.js";

/** The kind of artifact that stores a registered schema. Pass it to the artifact store. */
export const EventSchema = defineArtifactKind({
  kind: "event_schema",
  body: EventTypeDefinition.extend({ app: AppId }),
  lifecycle: { active: [] },
  collectable: [],
});

export interface SchemaKey {
  readonly app: string;
  readonly type: string;
  readonly version: number;
}

export const toSchemaId = ({ app, type, version }: SchemaKey) =>
  deriveId("sch", app, type, `${version}`);

export interface LoadedSchema extends EventTypeDefinition {
  validator(): Promise<DataValidator>;
}

/** Looks up the built-in event schemas, and the ones that apps have registered. */
export interface SchemaRegistry {
  find(reader: Reader, key: SchemaKey): Promise<LoadedSchema | undefined>;
  /** Lists the schemas that apps have registered, in order of registration. */
  all(reader: Reader): Promise<(EventTypeDefinition & { app: string })[]>;
}

function addLazyValidator(definition: EventTypeDefinition): LoadedSchema {
  let compiled: Promise<DataValidator> | undefined;
  function validator() {
    compiled ??= compileSchema(definition);
    // A failure is not cached, because a first compilation is the slowest.
    compiled.catch(() => {
      compiled = undefined;
    });
    return compiled;
  }
  return { ...definition, validator };
}

/**
 * Creates the look-up for event schemas. A registered schema never changes, so each process caches
 * the ones that it has read.
 */
export function createSchemaRegistry(artifacts: ArtifactStore): SchemaRegistry {
  const known = new QuickLRU<string, LoadedSchema>({ maxSize: 1000 });
  return {
    async find(reader, key) {
      const builtIn = BUILT_IN.find(
        ({ type, version }) => type === key.type && version === key.version,
      );
      const name = builtIn ? key.type : `${key.app} ${key.type} ${key.version}`;
      if (!known.has(name)) {
        const definition =
          builtIn ?? bodyOf(EventSchema, await artifacts.get(reader, FULL_GRANT, toSchemaId(key)));
        if (definition) known.set(name, addLazyValidator(definition));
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
