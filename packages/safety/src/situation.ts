import type { Grant } from "@keelson/core-contracts";

/** What judging needs to know of the disk. */
export interface Files {
  /** Where a path leads, through any links and `..`. It need not exist. */
  realPath(path: string): string;
  isFolder(path: string): boolean;
}

/** Where a call is made. Without `files`, paths are taken as they are written. */
export interface Surroundings {
  /** The folder that relative paths in a call start from. */
  readonly folder?: string;
  /** What `.` means in the policy. By default `folder`. */
  readonly root?: string;
  /** The user's home folder, for `~`. */
  readonly home?: string;
  /** Keelson's home folder, which no call may name. */
  readonly keelsonHome?: string;
  /** Database files outside that folder, which no call may name either. */
  readonly keelsonData?: readonly string[];
  /** What a call may read and never change, such as a policy file outside that home. */
  readonly keelsonFiles?: readonly string[];
  readonly files?: Files;
}

/** Where a call is made, and for whom. */
export interface CallSituation extends Surroundings {
  readonly grant?: Pick<Grant, "tools">;
  /** The end user whom the caller acts for. It comes from the credential, never from a call. */
  readonly endUser?: string;
  /** False if there is no client with its own permissions, to which an unlisted tool could be left. */
  readonly hasClient?: boolean;
}
