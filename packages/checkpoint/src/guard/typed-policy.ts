import type { PolicyDefinition } from "@keelson/safety";

/** A function of one object, or a tool of the Vercel AI SDK. */
export type Guardable =
  | ((input: never, ...rest: never[]) => unknown)
  | { readonly execute?: (input: never, ...rest: never[]) => unknown };

type ToolInput<Tool> = Tool extends (input: infer Input, ...rest: never[]) => unknown
  ? Input
  : Tool extends { execute?: infer Execute }
    ? ToolInput<NonNullable<Execute>>
    : never;

type ArgumentName<Input> = unknown extends Input
  ? string
  : (keyof Input & string) | `${keyof Input & string}.${string}`;
type AnyRule = NonNullable<PolicyDefinition["tools"]>[string];

type TypedRule<Input> = Omit<AnyRule, "sensitive" | "arguments"> & {
  readonly sensitive?: readonly ArgumentName<Input>[];
  readonly arguments?: {
    readonly [Name in ArgumentName<Input>]?: NonNullable<AnyRule["arguments"]>[string];
  };
};

/** A policy in which the compiler checks each tool's and each argument's name. */
export type PolicyFor<Tools> = Omit<PolicyDefinition, "tools"> & {
  readonly tools?: { readonly [Name in keyof Tools]?: TypedRule<ToolInput<Tools[Name]>> } & {
    readonly [glob: `${string}${"*" | "{"}${string}`]: AnyRule;
  };
};

/** The guarded tools. A synchronous function becomes asynchronous. */
export type Guarded<Tools> = {
  [Name in keyof Tools]: Tools[Name] extends (...given: infer Given) => infer Result
    ? (...given: Given) => Promise<Awaited<Result>>
    : Tools[Name];
};
