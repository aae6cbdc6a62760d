import { coreFault, Id, ProjectName, Sensitivity } from "@keelson/core-contracts";
import type { MiddlewareHandler } from "hono";
import { z } from "zod";
import { isModelRoute } from "../models/model-routes.js";
import { CustomerHeaders, HeaderName } from "./customer.js";
import { PersonHeaders } from "./person.js";

export const ProjectHeader = z.object({
  "x-keelson-project": HeaderName.pipe(ProjectName)
    .optional()
    .describe("The project, in place of the gateway's."),
});

const Switch = z.enum(["true", "false"]).optional();

export const ModelHeaders = ProjectHeader.extend({
  "x-keelson-memory": Switch.describe(
    "Whether to store the end user's words in their memory, and add memory to the prompt. By default, as the key says.",
  ),
  "x-keelson-recall": Switch.describe(
    "Whether to add memory to the prompt. By default, as x-keelson-memory says.",
  ),
  "x-keelson-sensitivity": Sensitivity.optional().describe(
    "From private up, the conversation keeps to local providers.",
  ),
  "x-keelson-approval": z
    .string()
    .transform((ids) => ids.split(/ *, */))
    .pipe(z.array(Id))
    .optional()
    .describe("Approved holds, to be answered with their calls."),
  "x-keelson-shared": z
    .string()
    .transform((ids) => ids.split(/ *, */))
    .optional()
    .describe("Files and containers at the provider that are for every end user."),
});

/**
 * Refuses an `x-keelson-*` header that is misspelt or on the wrong route. Ignoring one could send
 * private text out, or mix up two customers.
 */
export const checkHeaders: MiddlewareHandler = (context, next) => {
  const { req } = context;
  const more = isModelRoute(context)
    ? ModelHeaders.shape
    : req.path === "/v1/events" && ProjectHeader.shape;
  const heeded = Object.keys({ ...CustomerHeaders.shape, ...PersonHeaders.shape, ...more });
  const stray = Object.keys(req.header()).find(
    (name) => name.startsWith("x-keelson-") && !heeded.includes(name),
  );
  if (!stray) return next();
  throw coreFault(
    "invalid_input",
    stray in ModelHeaders.shape
      ? `${stray} is for the model's routes. Leave it out here, and use the request's own fields.`
      : `${stray} is not known. Use ${heeded.join(", ")}.`,
  );
};
