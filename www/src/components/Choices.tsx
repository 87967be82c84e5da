import type { JSX } from "preact";
import type { Action, Advice, Away, PricedOption } from "../../../pkg/carrycost.js";
import { counted, dollars, duration, tokens } from "../format";
import { isColdAt } from "../signal";
import { Card } from "./Card";
import { useNowUntil } from "./clock";

const NAMES: Record<Action, [name: string, about: string]> = {
  carry: ["Carry on", "Keep the whole context."],
  compact: ["Compact", "The agent summarises, and picks what stays."],
  handoff: ["Hand off", "The agent writes a note, and starts afresh from it and the ticked files."],
};

/** `isAdvising` is false while something else stands in place of the advice. */
export function Choices({ advice, isAdvising }: { advice: Advice; isAdvising: boolean }): JSX.Element {
  const { away, options, restart } = advice;
  const isCold = isColdAt(advice, useNowUntil(away?.expiresAt ?? null));
  const draft = isCold && away?.advisesDraft ? away : null;
  const advised = isAdvising && (draft ? "draft" : (restart ?? "carry"));
  const row = (action: string, [name, about]: [string, string], figures: string[]): JSX.Element => (
    <tr key={action} class={action === advised ? "advised" : ""} aria-current={action === advised}>
      <th scope="row" title={about}>
        {name}
      </th>
      {figures.map((figure, column) => (
        <td key={column} class="number">
          {figure}
        </td>
      ))}
    </tr>
  );
  const columns = isCold ? ["Context", "To resume"] : ["Context", "Costs once", "Saves a call", "Pays back"];
  return (
    <Card title="Your choices" action={<span class="about">estimates</span>}>
      <table class="choices">
        <thead>
          <tr>
            <td />
            {columns.map((name) => (
              <th key={name} scope="col" class="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {draft &&
            row(
              "draft",
              ["Start afresh from a draft", "A note drafted from the transcript, with no model call."],
              [tokens(draft.draftContext), dollars(draft.draftCost)],
            )}
          {options.map((option) => row(option.action, NAMES[option.action], figuresOf(option, isCold)))}
        </tbody>
      </table>
      {away && !isCold && <SteppingAway away={away} />}
    </Card>
  );
}

function figuresOf(option: PricedOption, isCold: boolean): string[] {
  const { action, context, shed, oneOffCost, costWhenCold, savingPerCall, paybackCalls } = option;
  if (isCold) return [tokens(context), dollars(costWhenCold)];
  if (action === "carry") return [tokens(context), "–", "–", "–"];
  return [
    tokens(context),
    dollars(oneOffCost),
    savingPerCall === null ? `${tokens(shed)} tokens` : dollars(savingPerCall),
    paybackCalls === null ? "never" : counted(paybackCalls, "call"),
  ];
}

export function SteppingAway({ away }: { away: Away }): JSX.Element {
  const now = useNowUntil(away.expiresAt);
  const isCold = away.expiresAt !== null && away.expiresAt <= now;
  const warmth =
    away.expiresAt === null
      ? "The transcript does not show how long the cache lasts."
      : `By estimate the cache ${isCold ? "has gone cold" : `stays warm for ${duration((away.expiresAt - now) / 1_000)}`}.`;
  return (
    <p class="away" data-testid="away">
      <strong>{isCold ? "Coming back?" : "Stepping away?"}</strong> {warmth}{" "}
      {isCold ? away.onceCold : away.whileWarm}
    </p>
  );
}
