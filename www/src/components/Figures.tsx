import type { JSX } from "preact";
import type { Status } from "../../../pkg/carrycost.js";
import { cost, dollars, percent, shortCost, tokens } from "../format";
import type { Reading } from "./reading";

type Figure = [name: string, value: string, about: string];

export function premiumOf({ geometry }: Reading): string {
  return geometry.lamp === "white" || geometry.bp === null ? "none yet" : `+${percent(geometry.bp)}`;
}

function spentIn({ spent, known }: Pick<Reading, "spent" | "known">, scope: string, prices: string): Figure {
  if (known && spent === null) return ["Spent", shortCost(known), cost(known)];
  const about = spent === null ? "a model has no known price" : `${scope}, at ${prices}`;
  return ["Spent", known ? shortCost(known) : dollars(spent), about];
}

interface Props {
  reading: Reading | null;
  /** Tells what was spent while there is no reading, as between a compaction and the next call. */
  status?: Status;
  prices?: string;
}

export function Figures({ reading, status, prices = "list prices or your own" }: Props): JSX.Element | null {
  if (!reading) {
    if (!status || status.main.calls + status.subagents.calls === 0) return null;
    const money = { spent: status.cost, known: status };
    const context: Figure = ["Context", "unknown", "until the next call measures it"];
    return <FigureRow figures={[context, spentIn(money, "as recorded", prices)]} />;
  }
  const { position } = reading;
  const figures: Figure[] = [
    ["Context", tokens(position.L), `re-read by every call, +${tokens(position.g)} a call`],
    ["Baseline", tokens(position.B_default), "about what a restart writes again"],
    ["Premium", premiumOf(reading), "over the cheapest session length"],
    spentIn(reading, reading.advice ? "as recorded" : "on the main thread", prices),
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
