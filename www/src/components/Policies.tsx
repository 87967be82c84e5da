import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type uPlot from "uplot";
import { backtest, type History, type PolicyResult, type Tuning } from "../../../pkg/carrycost.js";
import { counted, dollars } from "../format";
import { Chart, type ChartOptions, type Palette } from "./Chart";
import { axis, BOTTOM_AXIS, caption, mark, WHOLE_NUMBERS } from "./paint";

const NAMES: Record<string, string> = {
  never: "Never restart",
  amber: "At amber",
  red: "At red",
  advice: "Follow the advice",
  hindsight: "With hindsight",
};

const share = (fraction: number | null): string =>
  fraction === null ? "–" : `${(fraction * 100).toFixed(1)}%`;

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
  const weight = (policy: PolicyResult): number => ["hindsight", "advice"].indexOf(policy.name);
  const ranked = policies.toSorted((one, other) => weight(other) - weight(one));
  const labelled: [number, number][] = [];
  for (const policy of ranked.toReversed()) {
    const [shape, colour] =
      policy.name === "hindsight" ? (["diamond", palette.text] as const) : (["dot", palette.muted] as const);
    mark(plot, pointOf(policy), shape, policy.name === "advice" ? palette.accent : colour, palette);
  }
  for (const policy of ranked) {
    const lift = policy.name === "advice" ? -19 : 10;
    const [x, y] = [plot.valToPos(policy.restarts, "x"), plot.valToPos(policy.saving ?? 0, "y") - lift];
    if (labelled.some(([left, top]) => Math.abs(left - x) < 48 && Math.abs(top - y) < 13)) continue;
    labelled.push([x, y]);
    caption(plot, pointOf(policy), policy.name, palette, { side: 0, lift });
  }
}

/** Saving against number of restarts, for each policy. `histories` must keep its identity between renders. */
export function Policies({
  histories,
  tuning,
}: {
  histories: History[];
  tuning: Tuning | undefined;
}): JSX.Element {
  const { policies, calls, unpricedSegments } = useMemo(
    () => backtest(histories, tuning),
    [histories, tuning],
  );
  const advice = policies.find((policy) => policy.name === "advice");
  const leftOut =
    unpricedSegments > 0 ? ` Left out for an unknown price: ${counted(unpricedSegments, "segment")}.` : "";
  if (!advice || advice.saving === null)
    return <p class="muted">There is no priced call to replay.{leftOut}</p>;
  const byRestarts = policies.toSorted((one, other) => one.restarts - other.restarts);
  return (
    <>
      <p class="outcome" data-testid="backtest">
        {advice.restarts === 0
          ? "The advice would not have asked for a restart."
          : `Following the advice would have ${advice.saving < 0 ? "lost" : "saved"} ${share(Math.abs(advice.saving))}, with ${counted(advice.restarts, "restart")}.`}
      </p>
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
              <th scope="col">Policy</th>
              {["Restarts", "Cost", "Saves"].map((name) => (
                <th key={name} scope="col" class="number">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {policies.map(({ name, restarts, cost, saving }) => (
              <tr key={name} class={name === "advice" ? "outcome" : ""}>
                <th scope="row">{NAMES[name] ?? `At ${name}`}</th>
                <td class="number">{restarts}</td>
                <td class="number">{dollars(cost)}</td>
                <td class="number">{share(saving)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="about">
        A simulation of {counted(calls, "main-thread call")} at list price, which holds the work constant and
        charges each restart for finding its feet.{leftOut}
      </p>
    </>
  );
}
