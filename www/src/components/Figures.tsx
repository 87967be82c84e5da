import type { JSX } from "preact";
import { cost, dollars, percent, shortCost, tokens } from "../format";
import type { Reading } from "./reading";

type Figure = [name: string, value: string, about: string];

export function premiumOf({ geometry }: Reading): string {
  return geometry.lamp === "white" || geometry.bp === null ? "none yet" : `+${percent(geometry.bp)}`;
}

function spentIn({ spent, known, advice }: Reading, prices: string): Figure {
  if (known) return ["Spent", shortCost(known), cost(known)];
  const about =
    spent === null
      ? "a model has no known price"
      : `${advice ? "as recorded" : "on the main thread"}, at ${prices}`;
  return ["Spent", dollars(spent), about];
}

export function Figures({
  reading,
  prices = "list prices or your own",
}: {
  reading: Reading;
  prices?: string;
}): JSX.Element {
  const { position } = reading;
  const figures: Figure[] = [
    ["Context", tokens(position.L), `re-read by every call, +${tokens(position.g)} a call`],
    ["Baseline", tokens(position.B_default), "about what a restart writes again"],
    ["Premium", premiumOf(reading), "over the cheapest session length"],
    spentIn(reading, prices),
  ];
  return <FigureRow figures={figures} />;
}

export function FigureRow({ figures }: { figures: Figure[] }): JSX.Element {
  return (
    <dl class="figures">
      {figures.map(([name, value, about]) => (
        <div key={name} title={about}>
          <dt>{name}</dt>
          <dd data-testid={name.toLowerCase()}>{value}</dd>
          <dd class="about">{about}</dd>
        </div>
      ))}
    </dl>
  );
}
