import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Overview, SpendShare, SpendStack } from "../../../../pkg/carrycost.js";
import { axisDollars, dollars, shortCost } from "../../format";
import { Card } from "../Card";
import { daysFrom, tick } from "./days";
import { Switch } from "./Switch";
import { during, type Move } from "./source";
import { narrowedTo, splitsOf, stackBy, totalOf } from "./splits";

const MOST_TICKS = 6;

/** Round amounts from nothing to just over `most`. */
function gridUpTo(most: number): number[] {
  const unit = 10 ** Math.floor(Math.log10(most / 4));
  const gap = unit * ([1, 2, 5].find((times) => times * unit * 4 >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / gap) + 1 }, (_, line) => line * gap);
}

interface LegendProps {
  stack: SpendStack;
  /** The cost of each layer of the bar that is pointed at. */
  pointed: number[] | undefined;
  onNarrow: ((share: SpendShare) => void) | undefined;
}

function Legend({ stack: { shares, named }, pointed, onNarrow }: LegendProps): JSX.Element {
  const entry = (share: SpendShare, layer: number, cost: string) => (
    <button
      key={`${share.project} ${share.key}`}
      type="button"
      class={`overview-key layer-${layer}`}
      title={share.key}
      disabled={!onNarrow || !share.canNarrow}
      onClick={() => onNarrow?.(share)}
    >
      <span>
        {share.label}
        {share.projectLabel && <small class="muted"> {share.projectLabel}</small>}
      </span>
      <span class="number">{cost}</span>
    </button>
  );
  const costOf = (layer: number) => pointed && (pointed[layer] ? dollars(pointed[layer]) : "–");
  return (
    <>
      {shares.slice(0, named).map((share, layer) => entry(share, layer, costOf(layer) ?? shortCost(share)))}
      {shares.length > named && (
        <details>
          <summary class={`overview-key layer-${named}`}>
            <span>{shares.length - named} more</span>
            <span class="number">{costOf(named) ?? shortCost(totalOf(shares.slice(named)))}</span>
          </summary>
          <div class="overview-others">
            {shares.slice(named).map((share) => entry(share, named, shortCost(share)))}
          </div>
        </details>
      )}
    </>
  );
}

interface Props {
  overview: Overview;
  stackedBy: string | undefined;
  canNarrow: boolean;
  move: Move;
}

export function SpendChart({ overview, stackedBy, canNarrow, move }: Props): JSX.Element {
  const { bars, stacks, step } = overview;
  const stack = (stackBy(overview, stackedBy) ?? stacks[0]) as SpendStack;
  const [pointed, point] = useState(-1);
  const grid = gridUpTo(Math.max(0.01, ...bars.map(({ pricedCost }) => pricedCost)));
  const top = grid.at(-1) as number;
  const tickEvery = Math.ceil(bars.length / MOST_TICKS);
  const bar = bars[pointed];
  return (
    <Card
      title={`Spend by ${step}`}
      about={
        overview.audit.unpriced.calls > 0 && "A ? marks a sum that leaves out calls with no known price."
      }
      action={
        <Switch
          label="Stack by"
          choices={splitsOf(overview, ({ by, shares }) => by === stack.by || shares.some(({ key }) => key))}
          chosen={stack.by}
          onChoose={(stack) => move({ stack }, false)}
        />
      }
    >
      <div class="overview-spend">
        <div class="overview-plot">
          <div class="overview-grid" aria-hidden="true">
            {grid.map((amount) => (
              <span key={amount}>{axisDollars(amount)}</span>
            ))}
          </div>
          <div class="overview-bars" onPointerLeave={() => point(-1)}>
            {bars.map((bar, index) => (
              <button
                key={bar.since}
                class="overview-bar"
                type="button"
                aria-label={`${daysFrom(bar.since, bar.until)}: ${shortCost(bar)}`}
                disabled={bar.pricedCost + bar.unpricedCalls === 0}
                onPointerEnter={() => point(index)}
                onFocus={() => point(index)}
                onBlur={() => point(-1)}
                onClick={() => {
                  if (!canNarrow) return;
                  point(-1);
                  move(during({ since: bar.since, until: bar.until }));
                }}
              >
                {stack.layers[index]?.map(
                  (cost, layer) =>
                    cost > 0 && <i key={layer} class={`layer-${layer}`} style={{ "--share": cost / top }} />,
                )}
                {bar.unpricedCalls > 0 && <b>?</b>}
                {index % tickEvery === 0 && <small>{tick(bar.since, step)}</small>}
              </button>
            ))}
          </div>
        </div>
        <div class="overview-legend">
          <p class="overview-key">
            <span>{bar ? daysFrom(bar.since, bar.until) : "In all"}</span>
            <span class="number" data-testid="total">
              {shortCost(bar ?? { ...overview.audit, unpricedCalls: overview.audit.unpriced.calls })}
            </span>
          </p>
          <Legend
            stack={stack}
            pointed={stack.layers[pointed]}
            onNarrow={canNarrow ? (share) => move(narrowedTo(stack, share)) : undefined}
          />
        </div>
      </div>
    </Card>
  );
}
