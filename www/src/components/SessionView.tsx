import type { ComponentChildren, JSX } from "preact";
import type { Report, SessionWords } from "../../../pkg/carrycost.js";
import { Choices } from "./Choices";
import { Contents } from "./Contents";
import { CostCurve } from "./CostCurve";
import { Figures } from "./Figures";
import { HandoffReceipt } from "./HandoffReceipt";
import { Hindsight } from "./Hindsight";
import { Meters } from "./Meters";
import { NextStep, type OnDraft } from "./NextStep";
import { type OnPrice, PriceOverride } from "./PriceOverride";
import { SessionAccount } from "./SessionAccount";
import { Spending } from "./Spending";
import { Timeline } from "./Timeline";
import { type OnChoose, useWhatIf } from "./useWhatIf";
import { Headline, Identity } from "./Verdict";
import { Marks } from "./WhatIf";

export interface SessionViewProps {
  name: string;
  words: SessionWords;
  report: Report;
  /** Saves a tick. Without it, ticks are a what-if. */
  onChoose?: OnChoose | undefined;
  onPrice?: OnPrice | undefined;
  onOpen?: ((path: string) => void) | undefined;
  onDraft?: OnDraft | undefined;
  /** The host's way to another session, beside this one's name. */
  picker?: ComponentChildren;
  /** The host's own actions, under the verdict. */
  children?: ComponentChildren;
}

export function SessionView(props: SessionViewProps): JSX.Element {
  const { name, words, report, onChoose, onPrice, onOpen, onDraft, picker, children } = props;
  const { status, history, buckets } = report;
  const whatIf = useWhatIf(report, onChoose);
  const { reading, present, replayed, onReplay, ratio, setRatio, isIncluded } = whatIf;
  const lastCall = history.calls.length - 1;
  const isReplay = replayed !== null;
  const advice = present?.advice ?? null;

  return (
    <article class="session one-session">
      <div class="session-head">
        <Identity name={name} words={words} status={status} />
        {picker}
      </div>
      {/* The present keeps its room during a replay, so that the slider stays under the pointer. */}
      <div class="stacked">
        <div class={isReplay ? "hero unseen" : "hero"}>
          <div class="verdict">
            <Headline words={words} status={status} reading={present}>
              {!isReplay && <Marks whatIf={whatIf} />}
            </Headline>
            <NextStep
              words={words}
              advice={advice}
              kept={buckets.files.filter(isIncluded)}
              onDraft={onDraft}
            />
            {children}
          </div>
          {advice && words.activity?.state !== "ended" && (
            <Choices advice={advice} isAdvising={!words.standing} />
          )}
        </div>
        {isReplay && (
          <div class="verdict">
            <Headline words={words} status={status} reading={reading}>
              <Marks whatIf={whatIf} />
            </Headline>
          </div>
        )}
      </div>
      {reading && <Figures reading={reading} prices={words.prices} />}
      {lastCall >= 0 && (
        <div class="pair">
          <Timeline history={history} replayed={replayed} onReplay={onReplay} />
          {reading && (
            <CostCurve reading={reading}>
              <Meters reading={reading} />
            </CostCurve>
          )}
        </div>
      )}
      {isReplay && (
        <p class="replay-note about">
          The choices, the files and the totals are known only for the present, so a replay hides them.
        </p>
      )}
      <div class="session" hidden={isReplay}>
        {status.receipt && <HandoffReceipt receipt={status.receipt} />}
        {/* A child's calls are one part of its parent's account, and are not split further. */}
        {status.thread === "main" && history.account && history.account.pricedCost > 0 && (
          <SessionAccount account={history.account} onReplay={onReplay} />
        )}
        <div class="pair even">
          {present && <Contents buckets={buckets} words={words} whatIf={whatIf} onOpen={onOpen} />}
          <div class="session">
            {lastCall > 0 && <Hindsight history={history} tuning={status.advice.tuning} />}
            {status.main.calls + status.subagents.calls > 0 && (
              <Spending status={status} words={words}>
                <PriceOverride status={status} ratio={ratio} onRatio={setRatio} onPrice={onPrice} />
              </Spending>
            )}
          </div>
        </div>
      </div>
    </article>
  );
}
