import type { ComponentChildren, JSX } from "preact";
import type { ModelPrice, Report, SessionWords } from "../../../pkg/carrycost.js";
import { tokens } from "../format";
import { Choices } from "./Choices";
import { Contents } from "./Contents";
import { CostCurve } from "./CostCurve";
import { Figures, premiumOf } from "./Figures";
import { HandoffReceipt } from "./HandoffReceipt";
import { Hindsight } from "./Hindsight";
import { Meters } from "./Meters";
import { PriceOverride } from "./PriceOverride";
import { Spending } from "./Spending";
import { Timeline } from "./Timeline";
import { type OnChoose, useWhatIf } from "./useWhatIf";
import { Verdict } from "./Verdict";
import { Failure, Marks } from "./WhatIf";

export interface SessionViewProps {
  name: string;
  words: SessionWords;
  report: Report;
  /** Saves a tick. Without it, ticks are a what-if. */
  onChoose?: OnChoose | undefined;
  onPrice?: ((model: string, price: ModelPrice | null) => Promise<void>) | undefined;
  onOpen?: ((path: string) => void) | undefined;
  /** The host's own actions, under the verdict. */
  children?: ComponentChildren;
}

export function SessionView({
  name,
  words,
  report,
  onChoose,
  onPrice,
  onOpen,
  children,
}: SessionViewProps): JSX.Element {
  const { status, history, buckets } = report;
  const whatIf = useWhatIf(report, onChoose);
  const { reading, replayed, onReplay, ratio, setRatio, attempt, isIncluded, choose } = whatIf;
  const lastCall = history.calls.length - 1;

  return (
    <article class="session">
      <Verdict name={name} words={words} status={status} reading={reading}>
        <Marks whatIf={whatIf} />
      </Verdict>
      {children}
      <Failure whatIf={whatIf} />
      {reading && <Figures reading={reading} />}
      <div class="columns">
        {reading && (
          <div class="column beside">
            <CostCurve reading={reading} />
            <Meters reading={reading} />
          </div>
        )}
        <div class="column">
          {status.receipt && <HandoffReceipt receipt={status.receipt} />}
          {status.reliable && <Choices advice={reading?.advice ?? status.advice} />}
          {lastCall >= 0 && <Timeline history={history} replayed={replayed} onReplay={onReplay} />}
          {status.reliable && reading && (
            <Contents
              buckets={buckets}
              outcome={`Baseline ${tokens(reading.position.B_default)} · premium ${premiumOf(reading)}`}
              isIncluded={isIncluded}
              onChoose={choose}
              onOpen={onOpen}
            />
          )}
          {lastCall > 0 && <Hindsight history={history} tuning={status.advice.tuning} />}
          {status.main.calls + status.subagents.calls > 0 && (
            <Spending status={status} words={words}>
              <PriceOverride
                status={status}
                ratio={ratio}
                onRatio={setRatio}
                onPrice={onPrice && ((model, price) => attempt(onPrice(model, price)))}
              />
            </Spending>
          )}
        </div>
      </div>
    </article>
  );
}
