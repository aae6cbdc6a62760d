import type { ArgumentRule } from "../policy/definition.js";
import { fitsWildcard } from "../policy/wildcard.js";
import { hostOf, urlOf } from "../provenance/links.js";

/** A `*` never stands for what would start another address, host or path. */
export function isKnownValue({ known = [] }: ArgumentRule, value: string): boolean {
  if (known.length === 0) return false;
  const forms = [
    value.trim().toLowerCase(),
    ...(hostOf(value) && hostNamedBy(value) ? [hostOf(value) ?? ""] : []),
  ];
  return known.some((pattern) =>
    forms.some((form) => fitsWildcard(pattern.toLowerCase(), form, /[\s@,;:/\\?#%!]/)),
  );
}

/** Parsers disagree about a URL with a user name or a backslash in it, so that has no host here. */
export function hostNamedBy(value: string): string | undefined {
  const domain = /^[^\s@/:%!]+@([^\s@/:]+)$/.exec(value)?.[1];
  if (/[\s\\]/.test(value.trim()) || (!domain && /^(?:[^/]*\/\/)?[^/]*@/.test(value)))
    return undefined;
  return urlOf(domain ?? value.trim())?.hostname.replace(/\.$/, "") || undefined;
}

export const isListedHost = ({ hosts = [] }: ArgumentRule, host: string) =>
  hosts.some((pattern) => fitsWildcard(pattern.toLowerCase(), host));
