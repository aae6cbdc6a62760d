import { coreFault, Id, ProjectName, Sensitivity } from "@keelson/core-contracts";
import type { MiddlewareHandler } from "hono";
import { z } from "zod";
import { isModelRoute } from "../models/model-routes.js";
import { Customer, HeaderName } from "./customer.js";
import { Person } from "./person.js";

export const InProject = z.object({
  "x-keelson-project": HeaderName.pipe(ProjectName)
    .optional()
    .describe("The project, in place of the gateway's."),
});

export const ModelOptions = InProject.extend({
  "x-keelson-recall": z
    .enum(["true", "false"])
    .optional()
    .describe("Whether to add recalled memory to the prompt."),
  "x-keelson-sensitivity": Sensitivity.optional().describe(
    "From private up, the conversation keeps to local providers.",
  ),
  "x-keelson-approval": z
    .string()
    .transform((ids) => ids.split(/ *, */))
    .pipe(z.array(Id))
    .optional()
    .describe("Approved holds, to be answered with their calls."),
});

/** Ignoring a header of Keelson's, misspelt or on the wrong route, could send private text out, or mix two customers. */
export const ownHeaders: MiddlewareHandler = (context, next) => {
  const { req } = context;
  const more = isModelRoute(context)
    ? ModelOptions.shape
    : req.path === "/v1/events" && InProject.shape;
  const heeded = Object.keys({ ...Customer.shape, ...Person.shape, ...more });
  const stray = Object.keys(req.header()).find(
    (name) => name.startsWith("x-keelson-") && !heeded.includes(name),
  );
  if (!stray) return next();
  throw coreFault(
    "invalid_input",
    stray in ModelOptions.shape
      ? `${stray} is for the model's routes. Leave it out here, and use the request's own fields.`
      : `${stray} is not known. Use ${heeded.join(", ")}.`,
  );
};
