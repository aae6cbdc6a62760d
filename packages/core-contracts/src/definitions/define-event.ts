import type { z } from "zod";

export interface EventType<Schema extends z.ZodType = z.ZodType> {
  /** Dotted and lower case, such as `run.started`. One that ends in `*` is a family: see `memberOf`. */
  readonly type: string;
  /** Rises when the payload's shape changes. */
  readonly version: number;
  readonly summary: string;
  /** The packages that append it, and the ones that read it. The reference is made from these. */
  readonly producers: readonly string[];
  readonly consumers: readonly string[];
  readonly payload: Schema;
  /** A field of the payload that someone else shapes, so redaction masks its names and numbers too. */
  readonly freeForm?: string;
  readonly family?: EventType;
}

export function defineEvent<Schema extends z.ZodType>(
  definition: Pick<EventType<Schema>, "type" | "summary" | "payload"> & Partial<EventType<Schema>>,
): EventType<Schema> {
  return { version: 1, producers: [], consumers: [], ...definition };
}

/** A type whose name is known only at run time. Declaring its family declares it. */
export function memberOf<Schema extends z.ZodType>(
  family: EventType<Schema>,
  name: string,
  version: number,
): EventType<Schema> {
  return { ...family, type: family.type.replace("*", () => name), version, family };
}
