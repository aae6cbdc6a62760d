import { cutTo } from "@keelson/core-contracts";

/*
 * The three ways in which a step ends without a result. They are thrown, since each passes up through
 * every step around it until one deals with it.
 */

/** It follows from what is in the journal, so a run that is played again fails in the same way. */
export class Failed extends Error {
  readonly step: string;
  /** It was refused, or may have taken effect, so it is neither tried again nor repaired. */
  readonly isFinal: boolean;
  /** For a call: the arguments with which it failed. */
  readonly arguments?: string;

  constructor(step: string, message: string, more: { isFinal?: boolean; arguments?: string } = {}) {
    super(message.length > 1000 ? `${cutTo(message, 1000)}…` : message);
    this.step = step;
    this.isFinal = more.isFinal ?? false;
    this.arguments = more.arguments;
  }
}

/** A step around this one has been stopped, and knows why. */
export class Stopped extends Error {}

/** This process puts the run down, to be played again from its journal. No clean-up is due. */
export class Suspended extends Error {
  /** Without one, only waking it will do. */
  readonly until?: number;

  constructor(until?: number) {
    super("The run is suspended.");
    this.until = until;
  }
}
