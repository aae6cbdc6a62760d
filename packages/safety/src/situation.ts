import type { Grant } from "@keelson/core-contracts";

/** What judging needs to know of the disk. */
export interface Files {
  /** Where a path leads, through any links and `..`. It need not exist. */
  realPath(path: string): string;
  isFolder(path: string): boolean;
}

/** Where a call is made. Without `files`, paths are taken as they are written. */
export interface Surroundings {
  /** What relative paths in a call start from. */
  readonly folder?: string;
  /** What `.` means in the policy. By default `folder`. */
  readonly root?: string;
  /** The user's, for `~`. */
  readonly home?: string;
  /** Keelson's own, which no call may name. */
  readonly keelsonHome?: string;
  /** The same for a database that is elsewhere. */
  readonly keelsonData?: readonly string[];
  /** What a call may read and never change, such as a policy file outside that home. */
  readonly keelsonFiles?: readonly string[];
  readonly files?: Files;
}

export interface Situation extends Surroundings {
  readonly grant?: Pick<Grant, "tools">;
  /** From the credential, never from a call. */
  readonly endUser?: string;
  /** False where no client has permissions of its own to leave a tool to. */
  readonly hasClient?: boolean;
}
