/** Thrown by a tool that was started and never answered, so that the call may have taken effect. */
export class UnansweredError extends Error {}
