import type { ComponentChildren, JSX } from "preact";
import type uPlot from "uplot";
import { curve } from "../../../pkg/carrycost.js";
import { percent, tokens } from "../format";
import { Card } from "./Card";
import { Chart, type ChartOptions, type Palette } from "./Chart";
import { LampBadge } from "./LampBadge";
import { axis, BOTTOM_AXIS, band, caption, faded, line, mark, rule } from "./paint";
import type { Reading } from "./reading";

const ABOUT =
  "How much more the work costs if you restart at each context size. Too early rewrites the baseline; too late pays rent.";

function options(palette: Palette): ChartOptions {
  // The left arm rises without bound, so the scale follows the right one.
  const upToRightEnd = (plot: uPlot): uPlot.Range.MinMax => [0, (plot.data[1]?.at(-1) ?? 1) * 1.35];
  return {
    padding: [10, 8, 0, 0],
    scales: { x: { time: false }, y: { range: upToRightEnd } },
    axes: [axis(palette, tokens, BOTTOM_AXIS), axis(palette, (share) => `+${percent(share)}`)],
    series: [{}, line(palette.text)],
  };
}

interface Props {
  reading: Reading;
  children?: ComponentChildren;
}

export function CostCurve({ reading, children }: Props): JSX.Element {
  const { position, geometry } = reading;
  const { points, early, sweet, amber, red } = curve(position);
  const annotate = (plot: uPlot, palette: Palette): void => {
    band(plot, early, amber, faded(palette.green, 11));
    band(plot, amber, red, faded(palette.amber, 15));
    band(plot, red, plot.scales.x?.max ?? red, faded(palette.red, 11));
    rule(plot, sweet, palette.green);
    const top = plot.scales.y?.max ?? 1;
    caption(plot, [sweet, top], "sweet spot", palette, { side: 0, lift: -13 });
    const here: [number, number] = [
      Math.max(position.L, plot.scales.x?.min ?? 0),
      Math.min(geometry.bp ?? top, top * 0.72),
    ];
    mark(plot, here, "dot", palette.text, palette);
    caption(plot, here, `here: ${tokens(position.L)}`, palette, {
      side: position.L < sweet ? 1 : -1,
      lift: 8,
    });
  };
  return (
    <Card title="Cost curve" about={ABOUT}>
      <Chart
        label={`The context is ${tokens(position.L)} tokens; restarting is cheapest at ${tokens(sweet)}.`}
        height={210}
        data={[points.map((point) => point.L), points.map((point) => point.bp)]}
        options={options}
        annotate={annotate}
      />
      <div class="legend">
        <LampBadge lamp="green" words={`cheapest at ${tokens(sweet)}`} />
        <LampBadge lamp="amber" words={`10% over from ${tokens(amber)}`} />
        <LampBadge lamp="red" words={`25% over from ${tokens(red)}`} />
      </div>
      {children}
    </Card>
  );
}
