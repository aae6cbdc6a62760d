import type { OutputOf } from "@keelson/runtime";
import { ItemCard } from "../memory/item-card.js";
import {
  type Actions,
  buildPath,
  type ConsolePage,
  createIdAction,
  type PageRequest,
  type Pages,
  slicePage,
} from "../page.js";
import {
  Empty,
  Facts,
  formatCount,
  IdLink,
  Meta,
  NextPageLink,
  Section,
  Table,
  Tag,
  Time,
} from "../parts/parts.js";
import { Canary, Decisions, Evidence, Stages } from "./candidate.js";
import { MacroDiagram } from "./macro-diagram.js";

const PAGE_SIZE = 10;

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
              <strong>{formatCount(saved.turns, "model call")}</strong> saved in{" "}
              {formatCount(saved.runs, "run")}, in the last 30 days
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
              <IdLink id={candidate.id}>Its evidence and history</IdLink>
            </Meta>
          )}
          {candidate && <Decisions {...candidate} />}
        </div>
      </div>
    </article>
  );
}

async function renderLearningPage({ keelson, project, field }: PageRequest): Promise<ConsolePage> {
  const { candidates } = await keelson.promotionList({ project, all: true });
  const { improvements } = await keelson.improvements({ project, limit: 5 });

  const macros = (await keelson.macroList({ project })).macros.sort(
    (a, b) => (b.saved?.turns ?? 0) - (a.saved?.turns ?? 0),
  );
  const { items, next } = slicePage(macros, PAGE_SIZE, field("cursor"));

  const cards = [];
  for (const { id } of items) {
    const latest = candidates.find(({ target }) => target === id);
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
    navPath: "/learning",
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
          <NextPageLink path="/learning" cursor={next} />
        </Section>
        {others.length > 0 && (
          <Section title="Other candidates">
            <Table
              heads={["Candidate", "Stage", "Proposed"]}
              rows={others.map(({ id, summary, stage, time }) => [
                <IdLink id={id} text={summary} />,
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
              <a href={buildPath("/memory", undefined, { show: "knowledge" })}>
                All of this project's knowledge
              </a>
            </p>
          </Section>
        )}
      </>
    ),
  };
}

async function renderCandidatePage({ keelson, id }: PageRequest): Promise<ConsolePage> {
  const candidate = await keelson.promotionShow({ id });
  const { summary, stage, refusals, canary, history } = candidate;
  return {
    title: "A candidate",
    navPath: "/learning",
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
                <IdLink id={move.actor} />,
                <bdi>{move.reason}</bdi>,
              ])}
          />
        </Section>
      </>
    ),
  };
}

export const learningPages: Pages = {
  "/learning": renderLearningPage,
  "/promotions/:id": renderCandidatePage,
};

export const learningActions: Actions = {
  promote: createIdAction("It now gets a share of real runs.", (keelson, id) =>
    keelson.promotionApprove({ id }),
  ),
  "decline-candidate": createIdAction("Declined.", (keelson, id) =>
    keelson.promotionDecline({ id }),
  ),
  "roll-back": createIdAction("Rolled back.", (keelson, id) => keelson.promotionRollback({ id })),
};
