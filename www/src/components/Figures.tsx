import type { JSX } from "preact";
import { cost, dollars, percent, shortCost, tokens } from "../format";
import type { Reading } from "./reading";

type Figure = [name: string, value: string, about: string];

export function premiumOf({ geometry }: Reading): string {
  return geometry.lamp === "white" || geometry.bp === null ? "none yet" : `+${percent(geometry.bp)}`;
}

function spentIn({ spent, known }: Reading): Figure {
  if (known) return ["Spent", shortCost(known), cost(known)];
  const about = spent === null ? "a model has no known price" : "as recorded, at list prices or your own";
  return ["Spent", dollars(spent), about];
}

export function Figures({ reading }: { reading: Reading }): JSX.Element {
  const { position } = reading;
  const figures: Figure[] = [
    ["Context", tokens(position.L), `tokens re-read by every call, gaining ${tokens(position.g)} a call`],
    ["Baseline", tokens(position.B_default), "tokens that a restart would write again, by estimate"],
    ["Premium", premiumOf(reading), "over what the cheapest session length would cost"],
    spentIn(reading),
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
