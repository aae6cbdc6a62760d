/**
 * A digest of the code that finds credentials. Stored findings are named by it, so a release with other rules searches
 * again. The test beside this file fails, and gives the new digest, when that code changes.
 */
export const MASKING_RULES = "abf19182fc70bb2f";
