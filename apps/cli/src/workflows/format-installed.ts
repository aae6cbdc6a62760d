import { toLocalDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { formatListing, formatTable, truncate } from "../terminal/layout.js";

type InstalledSummary = OutputOf<"workflowRemove">;

const describeScope = ({ project }: Pick<InstalledSummary, "project">) =>
  project === undefined ? "every project" : `project ${project}`;

export const formatInstalled = (
  one: Pick<InstalledSummary, "name" | "project"> & { version?: string; changed?: boolean },
) =>
  one.changed
    ? `Installed ${one.name} ${one.version}, for ${describeScope(one)}.`
    : `${one.name} ${one.version} is installed already.`;

export const createListFormatter =
  (kind: string) =>
  ({ installed }: { installed: InstalledSummary[] }) =>
    formatListing(installed, `None was found. To add one: keelson ${kind} install`, (one) => [
      one.name,
      one.version,
      describeScope(one),
      truncate(one.description ?? "", 70),
    ]);

export const formatVersions = ({
  id,
  version,
  versions,
}: InstalledSummary & { versions: InstalledSummary[] }) => [
  `This is ${version} of ${id}.`,
  ...formatTable(versions.map((one) => [one.version, toLocalDay(one.time), one.status])),
];

export const formatRemoved = ({ name, version }: InstalledSummary) => `Removed ${name} ${version}.`;
