import type { PolicyDefinition } from "@keelson/safety";

/** A function of one object, or a tool of the Vercel AI SDK. */
export type Guardable =
  | ((input: never, ...rest: never[]) => unknown)
  | { readonly execute?: (input: never, ...rest: never[]) => unknown };

type InputOf<Tool> = Tool extends (input: infer Input, ...rest: never[]) => unknown
  ? Input
  : Tool extends { execute?: infer Execute }
    ? InputOf<NonNullable<Execute>>
    : never;

type Named<Input> = unknown extends Input
  ? string
  : (keyof Input & string) | `${keyof Input & string}.${string}`;
type AnyRule = NonNullable<PolicyDefinition["tools"]>[string];

type RuleFor<Input> = Omit<AnyRule, "sensitive" | "arguments"> & {
  readonly sensitive?: readonly Named<Input>[];
  readonly arguments?: {
    readonly [Name in Named<Input>]?: NonNullable<AnyRule["arguments"]>[string];
  };
};

/** A policy in which the compiler checks each tool's and each argument's name. */
export type PolicyFor<Tools> = Omit<PolicyDefinition, "tools"> & {
  readonly tools?: { readonly [Name in keyof Tools]?: RuleFor<InputOf<Tools[Name]>> } & {
    readonly [glob: `${string}${"*" | "{"}${string}`]: AnyRule;
  };
};

/** A plain function that was synchronous is no longer. */
export type Guarded<Tools> = {
  [Name in keyof Tools]: Tools[Name] extends (...given: infer Given) => infer Result
    ? (...given: Given) => Promise<Awaited<Result>>
    : Tools[Name];
};
