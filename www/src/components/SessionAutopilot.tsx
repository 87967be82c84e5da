import type { JSX } from "preact";
import type { ReceiptLine, SessionReceipts, SessionSteering } from "../../../pkg/carrycost.js";
import { dollars, moment } from "../format";
import { Card } from "./Card";
import { Sentence } from "./overview/Sentence";

interface Props {
  state: SessionSteering | null | undefined;
  receipts: SessionReceipts | null | undefined;
}

/** Whether the autopilot looks after this session, and what each of its levers has come to here. */
export function SessionAutopilot({ state, receipts }: Props): JSX.Element | null {
  if (!state && !receipts) return null;
  const acted = receipts?.levers ?? [];
  const waiting = (state?.levers ?? []).filter(({ name }) => !acted.some((lever) => lever.name === name));
  const label = state && (
    <span class="tag" data-testid="autopilot-state">
      {state.label}
    </span>
  );
  return (
    <Card title="The autopilot" action={label} about={state && <Sentence text={state.words} />}>
      {receipts && (
        <p class="outcome" data-testid="autopilot-receipts">
          {receipts.summary}
        </p>
      )}
      {acted.length + waiting.length > 0 && (
        <ul class="priced levers">
          {acted.map((lever) => row(lever.name, lever))}
          {waiting.map(({ name, words }) => (
            <li key={name}>
              <span>{name}</span>
              <span class="about note">{words}</span>
              <span class="about">not used yet</span>
            </li>
          ))}
        </ul>
      )}
      {receipts && (
        <p class="about">
          Estimates, against the same work without the autopilot.
          {receipts.restarts.length > 0 && " A restart starts as a loss, and earns it back call by call."}
        </p>
      )}
      {receipts && receipts.restarts.length > 0 && (
        <details>
          <summary>Each restart</summary>
          <ul class="priced levers">
            {receipts.restarts.map((restart) => row(moment(restart.at), restart))}
          </ul>
        </details>
      )}
    </Card>
  );
}

function row(name: string, { words, at, net }: ReceiptLine): JSX.Element {
  return (
    <li key={`${name} ${at} ${words}`}>
      <span>{name}</span>
      <span class="about note">{words}</span>
      <span class="number">{dollars(net)}</span>
    </li>
  );
}
