import { parse } from "@keelson/core-contracts";
import type { Credential } from "@keelson/runtime";
import { z } from "zod";
import { HeaderName } from "./customer.js";

export const PersonHeaders = z.object({
  "x-keelson-person": HeaderName.optional().describe(
    "With a relay's key: who is asking, by their identifier on its channel.",
  ),
  "x-keelson-person-name": HeaderName.optional().describe(
    "What they call themselves, for an admin to know them by.",
  ),
});

/** The person for whom a relay's key speaks. */
export function parsePerson(headers: Record<string, string>): Credential["person"] {
  const { "x-keelson-person": identifier, "x-keelson-person-name": name } = parse(
    PersonHeaders,
    headers,
  );
  const [language] = headers["accept-language"]?.split(/[,;]/) ?? [];
  return identifier === undefined ? undefined : { identifier, name, language };
}
