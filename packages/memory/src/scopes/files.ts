import type { Workplace } from "@keelson/core-contracts";

/** A file's text. It is the same object until the text changes, because what is parsed from it is cached by it. */
export interface FileText {
  /** Its path, as the user is shown it. */
  readonly name: string;
  readonly text: string;
}

export interface TeamFile {
  readonly file: FileText;
  readonly modifiedAt: number;
  /** Why some or all of it could not be read. It must not be written then. */
  readonly problem?: string;
}

/** A file that a coding client gives its model, such as `CLAUDE.md`. */
export interface InstructionFile {
  readonly file: FileText;
  /** The workplace's own client has loaded it. */
  readonly isLoaded: boolean;
}

/** The files that bear on memory where a caller works. The runtime supplies them. */
export interface WorkplaceFiles {
  /** Returns an empty text if there is no file yet, and undefined outside a repository. */
  readTeamFile(workplace: Workplace): TeamFile | undefined;
  writeTeamFile(workplace: Workplace, text: string): Promise<void>;
  readInstructions(workplace: Workplace): InstructionFile[];
}

/** Returns a function that parses each text once. */
export function cacheByFile<Parsed>(parse: (file: FileText) => Parsed) {
  const cache = new WeakMap<FileText, Parsed>();
  return (file: FileText): Parsed => {
    const parsed = cache.get(file) ?? parse(file);
    cache.set(file, parsed);
    return parsed;
  };
}
