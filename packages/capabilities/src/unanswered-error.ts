/** Thrown by a tool that was started and never answered, so that the call may have taken effect. */
export class UnansweredError extends Error {
  override readonly name = "UnansweredError";
}

/** Goes by name, because the tool may come from another copy of this library than the registry. */
export const isUnanswered = (error: unknown) =>
  error instanceof Error && error.name === "UnansweredError";
