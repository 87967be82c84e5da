import type { JSX } from "preact";
import { counted, percent } from "../format";
import type { Reading } from "./reading";

interface MeterProps {
  name: string;
  figure: string;
  share: number;
  about: string;
}

export function Meter({ name, figure, share, about }: MeterProps): JSX.Element {
  return (
    <div class="meter">
      <div class="meter-head">
        <span>{name}</span>
        <strong>{figure}</strong>
      </div>
      <meter aria-label={name} min={0} max={1} value={share} />
      <p class="about">{about}</p>
    </div>
  );
}

export function Meters({ reading }: { reading: Reading }): JSX.Element {
  const { billProgress, billCycles, depth } = reading;
  return (
    <details>
      <summary>Rent meters</summary>
      <Meter
        name="Rent cycle"
        figure={percent(billProgress)}
        share={billProgress}
        about={`Fills each time avoidable rent adds up to the price of one restart. So far: ${counted(billCycles, "whole cycle")}.`}
      />
      <Meter
        name="Depth"
        figure={depth ? `${depth.n} of ${depth.N}` : "not started"}
        share={depth ? depth.n / depth.N : 0}
        about="Cycles spent 10% or more over the cheapest. It starts again when it is full."
      />
    </details>
  );
}
