import { cutText } from "@keelson/core-contracts";

/** A step can end without a result in three ways. Each is thrown, and passes up through the enclosing steps. */

/** A failure follows from what is in the journal, so a resumed run fails in the same way. */
export class StepFailed extends Error {
  readonly step: string;
  /** The call was refused or may have taken effect, so it is neither retried nor repaired. */
  readonly isFinal: boolean;
  /** For a call: the arguments with which it failed. */
  readonly arguments?: string;

  constructor(step: string, message: string, more: { isFinal?: boolean; arguments?: string } = {}) {
    super(message.length > 1000 ? `${cutText(message, 1000)}…` : message);
    this.step = step;
    this.isFinal = more.isFinal ?? false;
    this.arguments = more.arguments;
  }
}

/** An enclosing step group was stopped. That group holds the reason. */
export class StepStopped extends Error {}

/** This process stops driving the run, which is later resumed from its journal. No clean-up is due. */
export class RunSuspended extends Error {
  /** When to resume the run. Without a time, it waits to be woken. */
  readonly until?: number;

  constructor(until?: number) {
    super("The run is suspended.");
    this.until = until;
  }
}
