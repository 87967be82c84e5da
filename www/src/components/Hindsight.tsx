import { createContext, type JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type uPlot from "uplot";
import type { History, Tuning } from "../../../pkg/carrycost.js";
import { tokens } from "../format";
import { Card } from "./Card";
import { Chart, type ChartOptions, type Palette } from "./Chart";
import { Policies } from "./Policies";
import { faded, line, overCalls } from "./paint";
import { type Simulate, simulate } from "./simulation";
import { useAnswer } from "./useAnswer";

const TITLE = "What restarting would have saved";

/** A host that has workers runs the simulation in one. */
export const Simulator = createContext<Simulate>(async (history, tuning) => simulate(history, tuning));

function options(palette: Palette): ChartOptions {
  const real = line(palette.muted, { dash: [5, 4], width: 1.5 });
  return {
    ...overCalls(palette, tokens),
    series: [{}, real, line(palette.accent, { fill: faded(palette.accent, 12) })],
  };
}

/** One session as it went, beside how it would have gone under the advice. */
export function Hindsight({ history, tuning }: { history: History; tuning: Tuning }): JSX.Element {
  const run = useContext(Simulator);
  const { answer, failure } = useAnswer((signal) => run(history, tuning, signal), [history, tuning]);
  const data = useMemo(
    (): uPlot.AlignedData =>
      answer ? [answer.real.map((_, index) => index + 1), answer.real, answer.advised] : [],
    [answer],
  );
  if (!answer) {
    return (
      <Card title={TITLE}>
        <p class="muted">{failure ?? "Replaying the session…"}</p>
      </Card>
    );
  }
  return (
    <Card title={TITLE}>
      <Policies backtest={answer.backtest}>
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
