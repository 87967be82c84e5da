import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type uPlot from "uplot";
import { advisedContexts, type History, type Tuning } from "../../../pkg/carrycost.js";
import { tokens } from "../format";
import { Card } from "./Card";
import { Chart, type ChartOptions, type Palette } from "./Chart";
import { Policies } from "./Policies";
import { faded, line, overCalls } from "./paint";

function options(palette: Palette): ChartOptions {
  const real = line(palette.muted, { dash: [5, 4], width: 1.5 });
  return {
    ...overCalls(palette, tokens),
    series: [{}, real, line(palette.accent, { fill: faded(palette.accent, 12) })],
  };
}

/** One session as it went, beside how it would have gone under the advice. */
export function Hindsight({ history, tuning }: { history: History; tuning: Tuning }): JSX.Element {
  const histories = useMemo(() => [history], [history]);
  const data = useMemo((): uPlot.AlignedData => {
    const { calls } = history;
    return [
      calls.map((_, index) => index + 1),
      calls.map((call) => call.L),
      advisedContexts(history, tuning),
    ];
  }, [history, tuning]);
  return (
    <Card title="What restarting would have saved">
      <Policies histories={histories} tuning={tuning}>
        <div class="legend">
          <span class="key key-baseline">real context</span>
          <span class="key key-context">context under the advice</span>
        </div>
        <Chart
          label="The real context beside the advised one, by call"
          height={170}
          data={data}
          options={options}
        />
      </Policies>
    </Card>
  );
}
