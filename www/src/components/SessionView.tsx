import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { DearResult, Report, SessionWords } from "../../../pkg/carrycost.js";
import { Budget } from "./Budget";
import { Choices } from "./Choices";
import { Contents } from "./Contents";
import { CostCurve } from "./CostCurve";
import { Figures } from "./Figures";
import { HandoffReceipt } from "./HandoffReceipt";
import { Hindsight } from "./Hindsight";
import { Meters } from "./Meters";
import { NextStep, type OnDraft } from "./NextStep";
import { type OnPrice, PriceOverride } from "./PriceOverride";
import { ReplayBar } from "./ReplayBar";
import { SessionAccount } from "./SessionAccount";
import { SessionAutopilot } from "./SessionAutopilot";
import { Spending } from "./Spending";
import { Timeline } from "./Timeline";
import { type OnChoose, useWhatIf } from "./useWhatIf";
import { Headline, Identity } from "./Verdict";
import { Unsaved } from "./WhatIf";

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

  // A result's row lies far below the charts, so the page goes up to them, and returns to the row afterwards.
  const charts = useRef<HTMLDivElement>(null);
  const [visit, setVisit] = useState<{ result: DearResult; row: HTMLElement } | null>(null);
  const showResult = (result: DearResult, row: HTMLElement): void => {
    setVisit({ result, row });
    onReplay(result.call - 1);
    charts.current?.scrollIntoView();
  };
  const visited = visit && visit.result.call - 1 === replayed ? visit : null;
  const leaveReplay = (): void => {
    onReplay(lastCall);
    visited?.row.focus();
  };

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
              {whatIf.isUnsaved && <Unsaved />}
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
              {whatIf.isUnsaved && <Unsaved />}
            </Headline>
          </div>
        )}
      </div>
      <div class="session charts" ref={charts}>
        <Figures reading={reading} status={status} prices={words.prices} />
        {words.budget && <Budget budget={words.budget} />}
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
      </div>
      {/* A child's calls are one part of its parent's account, and are not split further. */}
      {status.thread === "main" && history.account && history.account.pricedCost > 0 && (
        <SessionAccount
          account={history.account}
          isFork={Boolean(status.inherited?.calls)}
          onResult={showResult}
        />
      )}
      {isReplay && (
        <p class="replay-note about">
          The choices, the files and the spend by model are known only for the present, so a replay hides
          them.
        </p>
      )}
      <div class="session" hidden={isReplay}>
        {status.receipt && <HandoffReceipt receipt={status.receipt} />}
        <SessionAutopilot state={words.autopilot} receipts={report.receipts} />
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
      {isReplay && <ReplayBar replayed={replayed} result={visited?.result.label} onBack={leaveReplay} />}
    </article>
  );
}
