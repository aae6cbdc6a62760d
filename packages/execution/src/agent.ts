import type { Caller } from "@keelson/core-contracts";
import type { Account } from "./accounts/account.js";
import { listRuns, type RunList, type RunQuery } from "./accounts/list-runs.js";
import { readAccount } from "./accounts/read-account.js";
import { type Report, reportOutcome } from "./accounts/report-outcome.js";
import type { AgentDeps } from "./loop/deps.js";
import { runAgent, type Task } from "./loop/run-agent.js";
import { type RunState, runStates, type Signal, sendSignal } from "./signals/control.js";
import { withdrawAll } from "./workflows/running/holds.js";

export interface Agent {
  readonly deps: AgentDeps;
  /** Runs a task to its end, and returns the run's id. */
  run(caller: Caller, task: Task): Promise<string>;
  account(caller: Caller, runId: string): Promise<Account>;
  report(caller: Caller, report: Report): ReturnType<typeof reportOutcome>;
  list(caller: Caller, query: RunQuery): Promise<RunList>;
  states(caller: Caller, query: Parameters<typeof runStates>[2]): Promise<RunState[]>;
  signal(caller: Caller, runId: string, signal: Signal): Promise<RunState>;
}

export function createAgent(deps: AgentDeps): Agent {
  return {
    deps,
    run: (caller, task) => runAgent(deps, caller, task),
    account: (caller, runId) => readAccount(deps, caller, runId),
    report: (caller, report) => reportOutcome(deps, caller, report),
    list: (caller, query) => listRuns(deps, caller, query),
    states: (caller, query) => runStates(deps, caller, query),
    async signal(caller, runId, signal) {
      const state = await sendSignal(deps, caller, runId, signal);
      // No process may be there to take a cancelled workflow's questions out of the inbox.
      if (signal === "cancel") await withdrawAll(deps, runId);
      return state;
    },
  };
}
