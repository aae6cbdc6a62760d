import { coreFault, Fault, getErrorCode, getErrorMessage } from "./fault.js";

const ADVICE: Readonly<Record<string, string>> = {
  EACCES: "is not open to this user. Check its permissions.",
  EPERM: "is not open to this user. Check its permissions.",
  EROFS: "is on a read-only disk. Choose another place.",
  ENOSPC: "is on a full disk. Free some space.",
  EISDIR: "is a folder. Name a file.",
  ENOTDIR: "has a file where a folder should be. Check the path.",
  EEXIST: "is a file that already exists. Choose another path.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "is not UTF-8 text. Save it as UTF-8.",
};

/**
 * Converts an error from the file system, or from decoding a file, to a fault that names the file
 * and gives advice.
 */
export function toFileFault(path: string, cause: unknown): Fault {
  if (cause instanceof Fault) return cause;
  const code = getErrorCode(cause) ?? "";
  if (code === "ENOENT") {
    return coreFault("file_not_found", `${path} does not exist. Check the path.`, { cause });
  }
  const advice = ADVICE[code] ?? `cannot be used: ${getErrorMessage(cause)}`;
  return coreFault("file_unusable", `${path} ${advice}`, { cause });
}
