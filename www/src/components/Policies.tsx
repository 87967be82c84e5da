import type { ComponentChildren, JSX } from "preact";
import type uPlot from "uplot";
import type { Backtest, PolicyResult } from "../../../pkg/carrycost.js";
import { counted, dollars, tokens } from "../format";
import { Chart, type ChartOptions, type Palette } from "./Chart";
import { axis, BOTTOM_AXIS, caption, mark, WHOLE_NUMBERS } from "./paint";

const NAMES: Record<string, string> = {
  amber: "Between turns, at amber",
  red: "Between turns, at red",
  advice: "Between turns, when advised",
  hindsight: "Between turns, in hindsight",
  autopilot: "The autopilot",
  lossless: "The autopilot, lossless",
  limit: "At any call, in hindsight",
};

/** Ours lead the table and win the chart's labels; the two in hindsight show what there was to save. */
const OURS = ["autopilot", "advice"];
const IN_HINDSIGHT = ["limit", "hindsight"];

function nameOf({ name, size }: PolicyResult): string {
  if (name === "window")
    return size === null ? "At any call, at a fixed size" : `At any call, at ${tokens(size)}`;
  return NAMES[name] ?? `Between turns, at ${name}`;
}

function inOrderOfWeight(policies: PolicyResult[]): PolicyResult[] {
  const leading = [...OURS, ...IN_HINDSIGHT];
  const first = leading.flatMap((name) => policies.filter((policy) => policy.name === name));
  return [...first, ...policies.filter((policy) => !leading.includes(policy.name))];
}

const share = (fraction: number | null): string =>
  fraction === null ? "–" : `${(fraction * 100).toFixed(1)}%`;

function outcome({ saved, saving, restarts }: PolicyResult): string {
  if (restarts === 0 && saved === 0) return "changed nothing";
  const amount = `${dollars(Math.abs(saved))} (${share(Math.abs(saving ?? 0))})`;
  return `${saved < 0 ? "lost" : "saved"} ${amount}, with ${counted(restarts, "restart")}`;
}

function options(palette: Palette): ChartOptions {
  const withRoom = (_: uPlot, least: number, most: number): uPlot.Range.MinMax => {
    const room = (most - least || 1) * 0.06;
    return [least - room, most + 2.5 * room];
  };
  return {
    padding: [4, 8, 0, 0],
    scales: { x: { time: false, range: withRoom }, y: { range: withRoom } },
    axes: [
      axis(palette, String, { ...BOTTOM_AXIS, incrs: WHOLE_NUMBERS }),
      axis(palette, (saving) => `${Math.round(saving * 1_000) / 10}%`),
    ],
    series: [{}, { paths: () => null, points: { show: false } }],
  };
}

/** Labels in order of weight; one that would cover an earlier label is left to the table. */
function annotate(policies: PolicyResult[], plot: uPlot, palette: Palette): void {
  const pointOf = (policy: PolicyResult): [number, number] => [policy.restarts, policy.saving ?? 0];
  const ranked = inOrderOfWeight(policies);
  const labelled: [number, number][] = [];
  for (const policy of ranked.toReversed()) {
    const [shape, colour] = IN_HINDSIGHT.includes(policy.name)
      ? (["diamond", palette.text] as const)
      : (["dot", palette.muted] as const);
    mark(plot, pointOf(policy), shape, OURS.includes(policy.name) ? palette.accent : colour, palette);
  }
  for (const policy of ranked) {
    const lift = OURS.includes(policy.name) ? -19 : 10;
    const [x, y] = [plot.valToPos(policy.restarts, "x"), plot.valToPos(policy.saving ?? 0, "y") - lift];
    if (labelled.some(([left, top]) => Math.abs(left - x) < 48 && Math.abs(top - y) < 13)) continue;
    labelled.push([x, y]);
    caption(plot, pointOf(policy), policy.name, palette, { side: 0, lift });
  }
}

/** Saving against number of restarts, for each policy. */
export function Policies({
  backtest: { policies, calls, unpricedSegments },
  children,
}: {
  backtest: Backtest;
  /** More to show with the policies, behind their fold. */
  children?: ComponentChildren;
}): JSX.Element {
  const [never, autopilot, advice] = ["never", ...OURS].map((name) =>
    policies.find((policy) => policy.name === name),
  );
  const leftOut =
    unpricedSegments > 0 ? ` Left out for an unknown price: ${counted(unpricedSegments, "segment")}.` : "";
  if (!never || !autopilot || !advice || advice.saving === null)
    return <p class="muted">There is no priced call to replay.{leftOut}</p>;
  const byRestarts = policies.toSorted((one, other) => one.restarts - other.restarts);
  return (
    <>
      <p class="outcome" data-testid="backtest">
        Of {dollars(never.cost)}, the autopilot would have {outcome(autopilot)}. Following the advice by hand
        would have {outcome(advice)}.
      </p>
      <p class="about">
        A simulation of {counted(calls, "main-thread call")}, which holds the work constant and charges each
        restart for finding its feet. A restart loses detail, and the quality of the work is not measured. The
        autopilot is set up here from this session alone, and in the overview from all of yours.
        {leftOut}
      </p>
      <details>
        <summary>Compare the policies</summary>
        {children}
        <div class="policies">
          <div>
            <Chart
              label="Saving against number of restarts, for each policy"
              height={240}
              data={[byRestarts.map((policy) => policy.restarts), byRestarts.map((policy) => policy.saving)]}
              options={options}
              annotate={(plot, palette) => annotate(policies, plot, palette)}
            />
            <p class="about axis-name">Saving against number of restarts</p>
          </div>
          <table>
            <thead>
              <tr>
                <th scope="col">When to restart</th>
                {["Saves", "Of the cost", "Restarts"].map((name) => (
                  <th key={name} scope="col" class="number">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {inOrderOfWeight(policies)
                .filter((policy) => policy !== never)
                .map((policy) => (
                  <tr key={policy.name} class={OURS.includes(policy.name) ? "outcome" : ""}>
                    <th scope="row">{nameOf(policy)}</th>
                    <td class="number">{dollars(policy.saved)}</td>
                    <td class="number">{share(policy.saving)}</td>
                    <td class="number">{policy.restarts}</td>
                  </tr>
                ))}
            </tbody>
          </table>
        </div>
      </details>
    </>
  );
}
