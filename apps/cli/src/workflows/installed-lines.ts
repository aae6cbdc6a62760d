import { localDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { excerpt, table } from "../terminal/layout.js";

type Installed = OutputOf<"workflowRemove">;

const placeOf = ({ project }: Pick<Installed, "project">) =>
  project === undefined ? "every project" : `project ${project}`;

export const installedLine = (
  one: Pick<Installed, "name" | "project"> & { version?: string; changed?: boolean },
) =>
  one.changed
    ? `Installed ${one.name} ${one.version}, for ${placeOf(one)}.`
    : `${one.name} ${one.version} is installed already.`;

export const listLines =
  (kind: string) =>
  ({ installed }: { installed: Installed[] }) =>
    installed.length === 0
      ? [`None was found. To add one: keelson ${kind} install`]
      : table(
          installed.map((one) => [
            one.name,
            one.version,
            placeOf(one),
            excerpt(one.description ?? "", 70),
          ]),
        );

export const versionLines = ({ id, version, versions }: Installed & { versions: Installed[] }) => [
  `This is ${version} of ${id}.`,
  ...table(versions.map((one) => [one.version, localDay(one.time), one.status])),
];

export const removedLines = ({ name, version }: Installed) => [`Removed ${name} ${version}.`];
