import type { z } from "zod";

/** The declaration of one type of journal event. */
export interface EventType<Schema extends z.ZodType = z.ZodType> {
  /**
   * Dotted and lower case, such as `run.started`. A type that ends in `*` is a family: see
   * `defineFamilyMember`.
   */
  readonly type: string;
  /** Rises when the payload's shape changes. */
  readonly version: number;
  readonly summary: string;
  /** The packages that append this type. The reference is generated from `producers` and `consumers`. */
  readonly producers: readonly string[];
  readonly consumers: readonly string[];
  readonly payload: Schema;
  /** For a member of a family, the family's declaration. */
  readonly family?: EventType;
}

/**
 * Declares an event type, at version 1 by default. A journal appends only the types that it was
 * created with.
 */
export function defineEvent<Schema extends z.ZodType>(
  definition: Pick<EventType<Schema>, "type" | "summary" | "payload"> & Partial<EventType<Schema>>,
): EventType<Schema> {
  const { type, summary, version = 1, producers = [], consumers = [], family } = definition;
  return {
    type,
    summary,
    version,
    producers,
    consumers,
    ...(family && { family }),
    // Not copied, since the command's bundle builds a schema only when it is read.
    get payload() {
      return definition.payload;
    },
  };
}

/**
 * Declares a type whose name is known only at run time, by putting `name` in place of the family's
 * `*`. A journal that has the family accepts all of its members.
 */
export function defineFamilyMember<Schema extends z.ZodType>(
  family: EventType<Schema>,
  name: string,
  version: number,
): EventType<Schema> {
  return { ...family, type: family.type.replace("*", () => name), version, family };
}
