import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Inspection } from "../../../../pkg/carrycost.js";
import { Card } from "../Card";
import { estimated, estimatedShare } from "./estimates";

type Step = Inspection["steps"][number];

const PAGE = 200;

export function StepTable({ steps }: { steps: Step[] }): JSX.Element {
  const [shown, setShown] = useState(PAGE);
  const largest = steps.reduce((most, step) => Math.max(most, (step.fresh ?? 0) + (step.cached ?? 0)), 1);
  return (
    <Card title="Steps">
      <div class="legend">
        <span class="key key-fresh">fresh</span>
        <span class="key key-cached">cached</span>
      </div>
      <table class="steps">
        <thead>
          <tr>
            <th scope="col">Step</th>
            <th scope="col">Outcome</th>
            <th scope="col" class="minor">
              Fresh against cached
            </th>
            {["Fresh", "Cached", "Reuse", "Time"].map((name, index) => (
              <th key={name} scope="col" class={index < 2 ? "number" : "number minor"}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {steps.slice(0, shown).map((step) => (
            <Row key={step.line} step={step} largest={largest} />
          ))}
        </tbody>
      </table>
      {steps.length > shown && (
        <button type="button" class="button" onClick={() => setShown(shown + 5 * PAGE)}>
          Show more of the {steps.length} rows
        </button>
      )}
    </Card>
  );
}

function Row({ step, largest }: { step: Step; largest: number }): JSX.Element {
  const { fresh, cached, kind } = step;
  const hasNoFigures = kind === "drift" || kind === "not_applicable";
  const isKnown = fresh !== null && cached !== null;
  const figure = (words: string): string => (hasNoFigures ? "–" : words);
  return (
    <tr>
      <th scope="row">
        {step.step}
        {[step.fix, step.finding].filter(Boolean).map((note) => (
          <p key={note} class="about">
            {note}
          </p>
        ))}
      </th>
      <td>
        {step.outcome} {Number(step.attempts) > 1 && <span class="tag">{step.attempts} tries</span>}
      </td>
      <td class="minor stack" title={step.basis ?? undefined}>
        {isKnown && fresh > 0 && <span class="fresh" style={{ "--share": fresh / largest }} />}
        {isKnown && cached > 0 && <span class="cached" style={{ "--share": cached / largest }} />}
        {!isKnown && !hasNoFigures && <span class="tag">not observable, left out</span>}
      </td>
      <td class="number">{figure(estimated(fresh))}</td>
      <td class="number">{figure(estimated(cached))}</td>
      <td class="number minor">{step.share === null ? "–" : estimatedShare(step.share)}</td>
      <td class="number minor">{step.wallClock}</td>
    </tr>
  );
}
