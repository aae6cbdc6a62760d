/** What kind of trouble a fault is. Hosts map kinds, not codes, to statuses and exit codes. */
export type FaultKind =
  | "invalid"
  | "too_large"
  | "unauthenticated"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "exhausted"
  | "misconfigured"
  | "unavailable"
  | "internal";

/** Every copy of this package gets the same symbol, so each recognises the others' faults. */
const FAULT_BRAND = Symbol.for("@keelson/core-contracts/Fault");

/** A failure with a listed code. Callers branch on `code`; the message may be reworded. */
export class Fault<Code extends string = string> extends Error {
  static {
    Object.defineProperty(Fault.prototype, FAULT_BRAND, { value: true });
  }

  /** Makes `instanceof Fault` hold for a fault from another installed copy of this package. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: A subclass inherits this method, and must match only its own instances.
    if (this !== Fault) return Function.prototype[Symbol.hasInstance].call(this, value);
    return typeof value === "object" && value !== null && FAULT_BRAND in value;
  }

  override readonly name = "Fault";
  readonly code: Code;
  readonly kind: FaultKind;

  constructor(code: Code, kind: FaultKind, message: string, options?: ErrorOptions) {
    super(toOneLine(message), options);
    this.code = code;
    this.kind = kind;
  }

  /**
   * Returns a fault with the same code and kind and a new message, for a caller that knows more
   * about the context.
   */
  reworded(message: string): Fault<Code> {
    return new Fault(this.code, this.kind, message, { cause: this });
  }
}

/**
 * Declares a package's closed list of fault codes, each with its kind, and returns a function that
 * builds those faults.
 */
export function defineFaults<const Code extends string>(kinds: Readonly<Record<Code, FaultKind>>) {
  return (code: Code, message: string, options?: ErrorOptions) =>
    new Fault(code, kinds[code], message, options);
}

/** Builds a fault with one of the codes that all packages share. */
export const coreFault = defineFaults({
  invalid_input: "invalid",
  end_user_missing: "invalid",
  input_too_large: "too_large",
  permission_denied: "forbidden",
  scope_denied: "forbidden",
  file_not_found: "not_found",
  file_unusable: "invalid",
  machine_busy: "unavailable",
  internal_error: "internal",
});

/** Returns the message of anything that was thrown. */
export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns the `code` that Node, the database drivers and `Fault` put on their errors, if it is a string. */
export function getErrorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

/** Messages quote input, and input must not add lines or drive a terminal. */
function toOneLine(message: string): string {
  return message.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").trim();
}

/** Whether an error is a fault of the kind `unauthenticated` or `forbidden`. */
export const isAccessFault = (error: unknown): error is Fault =>
  error instanceof Fault && (error.kind === "unauthenticated" || error.kind === "forbidden");
