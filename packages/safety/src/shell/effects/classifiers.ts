import type { Classifier } from "./classifier.js";
import { describeMachineDamage } from "./damages-machine.js";
import { describeDestroyedInfrastructure } from "./destroys-infrastructure.js";
import { describeGainedPrivileges } from "./gains-privileges.js";
import { describeLostWork } from "./loses-work.js";
import type { ShellEffect } from "./names.js";
import { describePlantedCode } from "./plants-code.js";
import { describePublishing } from "./publishes.js";
import { describeReadSecret } from "./reads-secret.js";
import { describeRunDownload } from "./runs-download.js";
import { describeSentFiles } from "./sends-files.js";
import { describeWipedData } from "./wipes-data.js";

export const CLASSIFIERS: Readonly<Record<ShellEffect, Classifier>> = {
  loses_work: describeLostWork,
  wipes_data: describeWipedData,
  destroys_infrastructure: describeDestroyedInfrastructure,
  damages_machine: describeMachineDamage,
  publishes: describePublishing,
  gains_privileges: describeGainedPrivileges,
  runs_download: describeRunDownload,
  reads_secret: describeReadSecret,
  sends_files: describeSentFiles,
  plants_code: describePlantedCode,
};
