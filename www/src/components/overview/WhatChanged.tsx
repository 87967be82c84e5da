import type { JSX } from "preact";
import { type ComparisonMover, formatChange, type Overview } from "../../../../pkg/carrycost.js";
import { dollars } from "../../format";
import { Card } from "../Card";
import { daysFrom } from "./days";
import { Line } from "./Line";
import { Sentence } from "./Sentence";
import type { Move, OnOpen } from "./source";

const TITLE = "What changed";

interface MoversProps {
  title: string;
  movers: ComparisonMover[];
  onChoose: ((key: string) => void) | undefined;
}

function Movers({ title, movers, onChoose }: MoversProps): JSX.Element | null {
  if (movers.length === 0) return null;
  return (
    <Card title={title}>
      <div class="overview-parts">
        {movers.map(({ key, label, project, before, after }) => (
          <Line
            key={key}
            name={label}
            onChoose={onChoose && key !== "" && (() => onChoose(key))}
            detail={[project, `${dollars(before)} to ${dollars(after)}`].filter(Boolean).join(" · ")}
            figure={formatChange(before, after)}
          />
        ))}
      </div>
    </Card>
  );
}

interface Props {
  overview: Overview;
  canNarrow: boolean;
  move: Move;
  onOpen: OnOpen;
}

/** The period beside the one before it, as `carrycost audit --compare` has it. */
export function WhatChanged({ overview, canNarrow, move, onOpen }: Props): JSX.Element {
  const { comparison } = overview.audit;
  if (!comparison)
    return (
      <Card title={TITLE}>
        <p>This period has none before it. Choose one above, such as 7 days.</p>
      </Card>
    );
  const { before, after, causes, earlier, later, isFair, words } = comparison;
  const largest = Math.max(...overview.roundedCauses.map(Math.abs));
  const headline = <p class="overview-lead">{words.headline}</p>;
  // An unknown past has no causes, and nothing has moved from it.
  if (!isFair && earlier.calls === 0)
    return (
      <Card title={TITLE}>
        {headline}
        <p class="about">
          A comparison needs a history as long as both periods.{canNarrow && " Try a shorter period."}
        </p>
      </Card>
    );
  return (
    <>
      <Card title={TITLE}>
        {headline}
        <div class="overview-parts overview-bridge">
          <Line name="Before" detail={daysFrom(earlier.since, earlier.until)} figure={dollars(before)} />
          {causes.map(({ name, label, note }, rank) => {
            const cost = overview.roundedCauses[rank];
            if (!cost) return null;
            const bar = { share: Math.abs(cost) / largest, direction: cost > 0 ? "up" : "down" } as const;
            return <Line key={name} name={label} detail={note} {...bar} figure={formatChange(0, cost)} />;
          })}
          <Line name="After" detail={daysFrom(later.since, later.until)} figure={dollars(after)} />
        </div>
        {words.notes.length > 0 && (
          <p class="about">
            <Sentence text={words.notes.join(" ")} />
          </p>
        )}
      </Card>
      <div class="overview-cards">
        <Movers
          title="Projects that moved most"
          movers={comparison.projects}
          onChoose={canNarrow ? (project) => move({ project }) : undefined}
        />
        <Movers title="Sessions that moved most" movers={comparison.sessions} onChoose={onOpen} />
      </div>
    </>
  );
}
