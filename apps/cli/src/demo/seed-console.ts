import { LOCAL_AGENT } from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import { PROJECT as project } from "./routine.js";

/** Adds sample data through the ordinary operations, so that every page of the console has something to show. */
export async function seedConsole(keelson: Keelson): Promise<void> {
  const agent = keelson.as(LOCAL_AGENT);
  await keelson.remember({
    project,
    type: "goal",
    text: "Answer every question about an order within a minute.",
  });
  await keelson.remember({ project, text: "Refunds are paid out within 5 days." });
  await keelson.remember({
    project,
    type: "decision",
    text: "Parcels go by the regional carrier.",
    rationale: "It lost fewer of them in the winter.",
  });
  await keelson.loops({ project, create: "Ask the warehouse why tracking lags on Mondays." });
  await agent.remember({
    project,
    type: "preference",
    text: "Customers like the tracking link in the first line.",
  });
  await agent.remember({ project, text: "Refunds are paid out within 30 days." });

  const { id: lead } = await keelson.entityCreate({ name: "Support lead", trust: "delegate" });
  const { id: helper } = await keelson.entityCreate({
    name: "Weekend helper",
    trust: "trusted-user",
  });
  await keelson.entityBind({ entity: helper, channel: "web", identifier: "helper@example.com" });
  await keelson.entityRelate({ entity: helper, relation: "manager", other: lead });
  await keelson.authenticate({
    channel: "web",
    person: { identifier: "visitor-17", name: "the owner" },
  });
  await keelson.keyCreate({ name: "Shop front", profile: "service" });

  await keelson.learn();
  await keelson.promotionAdvance();
  await keelson.scheduleRun({ name: "daily-brief" });
}
