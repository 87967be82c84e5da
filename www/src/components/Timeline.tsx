import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type uPlot from "uplot";
import type { History } from "../../../pkg/carrycost.js";
import { axisDollars, dollars, tokens } from "../format";
import { Card } from "./Card";
import { Chart, type ChartOptions, type Palette } from "./Chart";
import { EventList } from "./EventList";
import { eventsOf } from "./events";
import { axis, band, faded, line, mark, overCalls, rule } from "./paint";
import { type Replay, Scrubber } from "./Scrubber";

function contextOptions(palette: Palette): ChartOptions {
  const context = line(palette.accent, { fill: faded(palette.accent, 12) });
  return {
    ...overCalls(palette, tokens),
    series: [{}, context, line(palette.muted, { dash: [5, 4], width: 1.5 })],
  };
}

function moneyOptions(palette: Palette): ChartOptions {
  const series = [{}, line(palette.text, { width: 1.5, fill: faded(palette.text, 6) })];
  // It stands right under the context's chart, whose numbers of calls serve both.
  const axes = [{ show: false }, axis(palette, axisDollars, { space: 20 })];
  return { ...overCalls(palette, dollars), padding: [6, 10, 6, 0], axes, series };
}

interface Props extends Replay {
  history: History;
}

export function Timeline({ history, replayed, onReplay }: Props): JSX.Element {
  const { calls } = history;
  const events = useMemo(() => eventsOf(history), [history]);
  const [contexts, money] = useMemo((): [uPlot.AlignedData, uPlot.AlignedData] => {
    const numbers = calls.map((_, index) => index + 1);
    return [
      [numbers, calls.map((call) => call.L), calls.map((call) => call.B_default)],
      [numbers, calls.map((call) => call.totalCost)],
    ];
  }, [calls]);
  const onPick = (number: number): void => onReplay(Math.max(0, Math.round(number) - 1));
  const inherited = useMemo(() => calls.findLastIndex((call) => call.isInherited) + 1, [calls]);
  const shared = (plot: uPlot, palette: Palette): void => {
    if (inherited > 0) band(plot, 0, inherited + 0.5, faded(palette.muted, 16));
    if (replayed !== null) rule(plot, replayed + 1, palette.text, false);
  };
  const marks = (plot: uPlot, palette: Palette): void => {
    for (const { kind, index, call } of events) {
      if (kind === "segment") rule(plot, index + 1, palette.muted);
      else if (kind === "miss") mark(plot, [index + 1, call.L], "triangle", palette.amber, palette);
      else mark(plot, [index + 1, call.L], "diamond", palette.text, palette);
    }
    shared(plot, palette);
  };
  const isPriced = calls[Math.min(inherited, calls.length - 1)]?.totalCost !== null;
  const kinds = new Set(events.map((event) => event.kind));
  const legend = (
    <div class="legend">
      <span class="key key-context">context</span>
      <span class="key key-baseline">baseline</span>
      {inherited > 0 && (
        <span class="key key-inherited">
          the parent’s {inherited === 1 ? "call 1" : `calls 1 to ${inherited}`}
        </span>
      )}
      {kinds.has("segment") && <span class="key key-segment">reset</span>}
      {kinds.has("miss") && <span class="key key-miss">cache miss</span>}
      {kinds.has("model") && <span class="key key-model">model switch</span>}
      {isPriced && <span class="key key-money">spent, main thread</span>}
    </div>
  );
  return (
    <Card title="Call by call" action={legend}>
      <Chart
        label="Context by call"
        height={160}
        data={contexts}
        options={contextOptions}
        annotate={marks}
        onPick={onPick}
      />
      {isPriced && (
        <Chart
          label="Money by call"
          height={64}
          data={money}
          options={moneyOptions}
          annotate={shared}
          onPick={onPick}
        />
      )}
      <Scrubber calls={calls} replayed={replayed} onReplay={onReplay} />
      <EventList events={events} replayed={replayed} onReplay={onReplay} />
    </Card>
  );
}
