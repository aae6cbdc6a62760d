import type { OutputOf } from "@keelson/runtime";
import { ItemCard } from "../memory/item-card.js";
import { count, Empty, Facts, Meta, More, Ref, Section, Table, Tag, Time } from "../parts/parts.js";
import { type Actions, type Page, type Pages, pathTo, type Visit } from "../visit.js";
import { Canary, Decisions, Evidence, Stages } from "./candidate.js";
import { MacroDiagram } from "./macro-diagram.js";

const PAGE = 10;

function MacroCard({
  macro,
  candidate,
}: {
  macro: OutputOf<"macroShow">;
  candidate?: OutputOf<"promotionShow">;
}) {
  const { name, version, status, demotion, saved, wouldSave, hints, plan, skills } = macro;
  return (
    <article class="card">
      <h3>
        <bdi>{name}</bdi> <span class="muted">{version}</span>{" "}
        <Tag is={(!demotion && candidate?.stage) || status} />
      </h3>
      <div class="sides">
        <MacroDiagram {...macro} />
        <div>
          {saved && (
            <p class="figure">
              <strong>{count(saved.turns, "model call")}</strong> saved in{" "}
              {count(saved.runs, "run")}, in the last 30 days
            </p>
          )}
          <p class={saved && "muted"}>{demotion?.detail ?? wouldSave}</p>
          <Facts
            of={{ Skills: skills.join(", "), Hints: hints.join(" "), Plan: plan.join(" → ") }}
          />
          {candidate && <Stages {...candidate} />}
          {candidate?.canary && (
            <Canary {...candidate.canary} isWatch={candidate.stage === "production"} />
          )}
          {candidate && (
            <Meta>
              <Ref id={candidate.id}>Its evidence and history</Ref>
            </Meta>
          )}
          {candidate && <Decisions {...candidate} />}
        </div>
      </div>
    </article>
  );
}

async function learning({ keelson, project, field }: Visit): Promise<Page> {
  const { candidates } = await keelson.promotionList({ project, all: true });
  const { improvements } = await keelson.improvements({ project, limit: 5 });
  const latestFor = (id: string) => candidates.find(({ target }) => target === id);
  const macros = (await keelson.macroList({ project })).macros.sort(
    (a, b) => (b.saved?.turns ?? 0) - (a.saved?.turns ?? 0),
  );
  const from = Number.parseInt(field("cursor") ?? "", 10) || 0;

  const cards = [];
  for (const { id } of macros.slice(from, from + PAGE)) {
    const latest = latestFor(id);
    cards.push(
      <MacroCard
        macro={await keelson.macroShow({ project, name: id })}
        candidate={latest && (await keelson.promotionShow({ id: latest.id }))}
      />,
    );
  }
  const others = candidates.filter(({ kind }) => kind !== "macro").slice(0, 50);
  return {
    title: "Learning",
    under: "/learning",
    body: (
      <>
        <Section title="Macros">
          {cards}
          {macros.length === 0 && (
            <Empty title="No routine has been found yet">
              Macros are mined each night from runs that were verified. Report those with{" "}
              <code>keelson runs report</code>, and mine now with <code>keelson macro mine</code>.
            </Empty>
          )}
          <More path="/learning" cursor={from + PAGE < macros.length ? `${from + PAGE}` : null} />
        </Section>
        {others.length > 0 && (
          <Section title="Other candidates">
            <Table
              heads={["Candidate", "Stage", "Proposed"]}
              rows={others.map(({ id, summary, stage, time }) => [
                <Ref id={id}>
                  <bdi>{summary}</bdi>
                </Ref>,
                <Tag is={stage} />,
                <Time at={time} />,
              ])}
            />
          </Section>
        )}
        {improvements.length > 0 && (
          <Section title="The latest lessons">
            {improvements.map(({ memory }) => (
              <ItemCard item={memory} />
            ))}
            <p>
              <a href={pathTo("/memory", undefined, { show: "knowledge" })}>
                All of this project's knowledge
              </a>
            </p>
          </Section>
        )}
      </>
    ),
  };
}

async function promotion({ keelson, id }: Visit): Promise<Page> {
  const candidate = await keelson.promotionShow({ id });
  const { summary, stage, refusals, canary, history } = candidate;
  return {
    title: "A candidate",
    under: "/learning",
    body: (
      <>
        <article class="card">
          <h2>
            <bdi>{summary}</bdi>
          </h2>
          <Stages {...candidate} />
          {stage === "verification" &&
            refusals.map(({ detail }) => <p class="notice warn">{detail}</p>)}
          {canary && <Canary {...canary} isWatch={stage === "production"} />}
          <Decisions {...candidate} />
        </article>
        <Section title="Its change and its evidence">
          <div class="card">
            <Evidence {...candidate} />
          </div>
        </Section>
        <Section title="History">
          <Table
            heads={["When", "Stage", "By", "Why"]}
            rows={history
              .toReversed()
              .map((move) => [
                <Time at={move.time} />,
                <Tag is={move.stage} />,
                <Ref id={move.actor} />,
                <bdi>{move.reason}</bdi>,
              ])}
          />
        </Section>
      </>
    ),
  };
}

export const learningPages: Pages = { "/learning": learning, "/promotions/:id": promotion };

const deciding =
  (method: "promotionApprove" | "promotionDecline" | "promotionRollback", notice: string) =>
  ({ keelson, field }: Visit) =>
    keelson[method]({ id: field("id") ?? "" }).then(() => ({ notice }));

export const learningActions: Actions = {
  promote: deciding("promotionApprove", "It now gets a share of real runs."),
  "decline-candidate": deciding("promotionDecline", "Declined."),
  "roll-back": deciding("promotionRollback", "Rolled back."),
};
