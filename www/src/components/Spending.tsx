import type { ComponentChildren, JSX } from "preact";
import { formatCount, type ModelSpend, type SessionWords, type Status } from "../../../pkg/carrycost.js";
import { dollars, tokens } from "../format";
import { Card } from "./Card";

interface Props {
  status: Status;
  words: SessionWords;
  children: ComponentChildren;
}

export function Spending({ status, words, children }: Props): JSX.Element {
  const row = (lane: string | null, spend: ModelSpend): JSX.Element => (
    <tr key={`${lane} ${spend.model}`}>
      <th scope="row">
        {spend.model} {lane && <span class="tag">{lane}</span>}{" "}
        {spend.isOwnPrice && <span class="tag">your price</span>}
      </th>
      <td class="number">{formatCount(spend.calls)}</td>
      <td class="number minor">{tokens(spend.tokens.input)}</td>
      <td class="number minor">{tokens(spend.tokens.cacheRead)}</td>
      <td class="number minor">{tokens(spend.tokens.cacheWrite5m + spend.tokens.cacheWrite1h)}</td>
      <td class="number minor">{tokens(spend.tokens.output)}</td>
      <td class="number">{dollars(spend.cost)}</td>
    </tr>
  );
  return (
    <Card title="Spend by model" about={words.cost.join(" ")}>
      <table class="spending">
        <thead>
          <tr>
            <th scope="col">Model</th>
            {["Calls", "Input", "Cache read", "Cache write", "Output", "Cost"].map((name) => (
              <th
                key={name}
                scope="col"
                class={name === "Calls" || name === "Cost" ? "number" : "number minor"}
              >
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {status.main.models.map((spend) => row(null, spend))}
          {status.subagents.models.map((spend) => row("subagents", spend))}
          {status.inherited && status.inherited.calls > 0 && (
            <tr>
              <th scope="row">Less those before the fork</th>
              <td class="number">-{formatCount(status.inherited.calls)}</td>
              <td class="minor" colSpan={4} />
              <td class="number">{dollars(status.inherited.cost && -status.inherited.cost)}</td>
            </tr>
          )}
        </tbody>
      </table>
      {children}
    </Card>
  );
}
