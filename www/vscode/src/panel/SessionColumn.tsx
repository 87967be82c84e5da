import type { JSX } from "preact";
import { BucketTree } from "../../../src/components/BucketTree.tsx";
import { Card } from "../../../src/components/Card.tsx";
import { SteppingAway } from "../../../src/components/Choices.tsx";
import { CostCurve } from "../../../src/components/CostCurve.tsx";
import { Figures } from "../../../src/components/Figures.tsx";
import { NextStep } from "../../../src/components/NextStep.tsx";
import type { SessionViewProps } from "../../../src/components/SessionView.tsx";
import { Timeline } from "../../../src/components/Timeline.tsx";
import { useWhatIf } from "../../../src/components/useWhatIf.ts";
import { Headline, Identity } from "../../../src/components/Verdict.tsx";
import { Failure, Marks } from "../../../src/components/WhatIf.tsx";

/** A session in the width of a sidebar. */
export function SessionColumn({
  name,
  words,
  report,
  onChoose,
  onOpen,
  onDraft,
  picker,
  children,
}: SessionViewProps): JSX.Element {
  const { status, history, buckets } = report;
  const whatIf = useWhatIf(report, onChoose);
  const { reading, replayed, isIncluded } = whatIf;
  const isPresent = replayed === null;
  return (
    <article>
      <div class="lead">
        <div class="verdict">
          <Headline words={words} status={status} reading={reading}>
            <Marks whatIf={whatIf} />
          </Headline>
        </div>
        <NextStep
          words={words}
          advice={reading?.advice ?? null}
          kept={buckets.files.filter(isIncluded)}
          onDraft={onDraft}
        />
        <div>
          <Identity name={name} words={words} status={status} />
          {picker}
        </div>
        {children}
        {reading && <Figures reading={reading} prices={words.prices} />}
        {(status.cost === null || words.cost.length > 1) && <p class="about">{words.cost.join(" ")}</p>}
        {isPresent && status.advice.away && <SteppingAway away={status.advice.away} />}
      </div>
      {reading && <CostCurve reading={reading} isCompact />}
      {history.calls.length > 0 && (
        <Timeline history={history} replayed={replayed} onReplay={whatIf.onReplay} isCompact />
      )}
      {isPresent && status.reliable && buckets.files.length > 0 && (
        <Card title="Files in the context" about="Untick what a restart would not need. Sizes are estimates.">
          <Failure whatIf={whatIf} />
          <div class="files">
            <BucketTree
              files={buckets.files}
              isIncluded={isIncluded}
              onChoose={whatIf.choose}
              onOpen={onOpen}
            />
          </div>
        </Card>
      )}
    </article>
  );
}
