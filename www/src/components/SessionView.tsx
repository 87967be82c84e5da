import type { JSX } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import type { ModelPrice, Report } from "../../../pkg/carrycost.js";
import { tokens } from "../format";
import { Choices } from "./Choices";
import { Contents } from "./Contents";
import { CostCurve } from "./CostCurve";
import { Figures, premiumOf } from "./Figures";
import { HandoffReceipt } from "./HandoffReceipt";
import { Hindsight } from "./Hindsight";
import { Meters } from "./Meters";
import { PriceOverride } from "./PriceOverride";
import { readingOf } from "./reading";
import { Spending } from "./Spending";
import { Timeline } from "./Timeline";
import { Verdict } from "./Verdict";

export interface SessionViewProps {
  name: string;
  report: Report;
  /** Saves a tick. Without it, ticks are a what-if. */
  onChoose?: ((paths: string[], included: boolean) => Promise<void>) | undefined;
  onPrice?: ((model: string, price: ModelPrice | null) => Promise<void>) | undefined;
  onOpen?: ((path: string) => void) | undefined;
}

export function SessionView({ name, report, onChoose, onPrice, onOpen }: SessionViewProps): JSX.Element {
  const { status, history, buckets } = report;
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const [ratio, setRatio] = useState<number>();
  const [cursor, setCursor] = useState<number | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const lastCall = history.calls.length - 1;
  const replayed = cursor !== null && cursor < lastCall ? cursor : null;
  const onReplay = useCallback((index: number) => setCursor(index < lastCall ? index : null), [lastCall]);

  // A tick that the report has caught up with must not outlive a later change made elsewhere.
  useEffect(() => {
    const saved = new Map(buckets.files.map((file) => [file.path, file.included]));
    setTicks((now) =>
      Object.fromEntries(Object.entries(now).filter(([path, tick]) => saved.get(path) === !tick)),
    );
  }, [buckets]);

  const attempt = (work: Promise<void> | undefined): void => {
    setFailure(null);
    work?.catch((error: unknown) => setFailure(error instanceof Error ? error.message : String(error)));
  };
  const choose = (paths: string[], included: boolean): void => {
    setTicks({ ...ticks, ...Object.fromEntries(paths.map((path) => [path, included])) });
    setCursor(null);
    attempt(
      onChoose?.(paths, included).catch((error: unknown) => {
        setTicks({});
        throw error;
      }),
    );
  };
  const reading = readingOf(
    report,
    { files: ticks, ...(ratio === undefined ? {} : { cRatio: ratio }) },
    replayed,
  );
  const isWhatIf =
    ratio !== undefined || (!onChoose && buckets.files.some((file) => ticks[file.path] === !file.included));

  return (
    <article class="session">
      <Verdict name={name} status={status} reading={reading}>
        {replayed !== null && (
          <button type="button" class="tag" onClick={() => setCursor(null)}>
            Replaying call {replayed + 1}. Back to now
          </button>
        )}
        {isWhatIf && <span class="tag">With your changes, which are not saved</span>}
      </Verdict>
      {failure !== null && (
        <p class="failure" role="alert">
          That change did not go through: {failure}
        </p>
      )}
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
              isIncluded={(file) => ticks[file.path] ?? file.included}
              onChoose={choose}
              onOpen={onOpen}
            />
          )}
          {lastCall > 0 && <Hindsight history={history} tuning={status.advice.tuning} />}
          {status.main.calls + status.subagents.calls > 0 && (
            <Spending status={status}>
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
