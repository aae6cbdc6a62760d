import type { Grant } from "@keelson/core-contracts";

/** What judging needs to know of the disk. */
export interface Files {
  /** Where a path leads, through any links and `..`. It need not exist. */
  realPath(path: string): string;
  isFolder(path: string): boolean;
  /** The text of a small, regular file. With it, secrets on disk are known and cannot be overwritten with marks. */
  readText?(path: string): string | undefined;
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
  /** Set if a call's command line is not Bash. */
  readonly dialect?: "powershell";
}

/** Limits a tool to the calls that match one of these patterns, each as it stands in `Bash(git add:*)`. */
export interface ToolLimit {
  readonly tool: string;
  readonly patterns: readonly string[];
}

/** What a call has put in a file. */
export interface FileWrite {
  /** It ends with `/*` where an archive or a repository fills a folder. */
  readonly path: string;
  /** As much of the text as the call spells out. */
  readonly text?: string;
  readonly replacesFile?: boolean;
  /** The files that it may be a copy of. */
  readonly sources?: readonly string[];
  readonly isDownloaded?: boolean;
}

/** Where a call is made, and for whom. */
export interface CallSituation extends Surroundings {
  readonly grant?: Pick<Grant, "tools">;
  /** Narrow the grant further, as a skill does. All of them apply. */
  readonly limits?: readonly ToolLimit[];
  /** The end user whom the caller acts for. It comes from the credential, never from a call. */
  readonly endUser?: string;
  /** What the run's earlier calls have put in files of this name, oldest first. */
  readonly listEarlierWrites?: (name: string) => readonly FileWrite[];
  /** The projects whose own rules apply. */
  readonly projects?: readonly string[];
  /** False if there is no client with its own permissions, to which an unlisted tool could be left. */
  readonly hasClient?: boolean;
}
