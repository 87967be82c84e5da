import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Action, Advice, Away, PricedOption } from "../../../pkg/carrycost.js";
import { counted, dollars, duration, tokens } from "../format";
import { isColdAt } from "../signal";
import { Card } from "./Card";

const NAMES: Record<Action, [name: string, about: string]> = {
  carry: ["Carry on", "Keep the whole context."],
  compact: ["Compact", "The agent summarises, and picks what stays."],
  handoff: ["Hand off", "Start afresh from a note and the files you pick."],
};

export function Choices({ advice }: { advice: Advice }): JSX.Element {
  const isCold = isColdAt(advice, useNowUntil(advice.away?.expiresAt ?? null));
  const advised = isCold && advice.away?.advisesDraft ? null : (advice.restart ?? "carry");
  return (
    <Card title="Your choices" about="Estimates, each against carrying on as you are.">
      <div class="choices">
        {advice.options.map((option) => (
          <Choice key={option.action} option={option} isCold={isCold} isAdvised={option.action === advised} />
        ))}
      </div>
      {advice.away && <SteppingAway away={advice.away} />}
    </Card>
  );
}

interface ChoiceProps {
  option: PricedOption;
  isCold: boolean;
  isAdvised: boolean;
}

function Choice({ option, isCold, isAdvised }: ChoiceProps): JSX.Element {
  const { action, context, shed, oneOffCost, costWhenCold, savingPerCall, paybackCalls } = option;
  const [name, about] = NAMES[action];
  const orDash = (figure: string): string => (action === "carry" ? "–" : figure);
  const figures = [
    ["Context", tokens(context)],
    isCold ? ["Costs once, cold", dollars(costWhenCold)] : ["Costs once", orDash(dollars(oneOffCost))],
    ["Saves a call", orDash(savingPerCall === null ? `${tokens(shed)} tokens` : dollars(savingPerCall))],
    ["Pays back in", orDash(paybackCalls === null ? "never" : counted(paybackCalls, "call"))],
  ];
  return (
    <div class={isAdvised ? "choice advised" : "choice"}>
      <h3>
        {name} {isAdvised && <span class="tag">advised</span>}
      </h3>
      <p class="about">{about}</p>
      <dl>
        {figures.map(([term, figure]) => (
          <div key={term}>
            <dt class="muted">{term}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** The time, renewed as often as a countdown to `end` changes, and never after it. */
export function useNowUntil(end: number | null): number {
  const [, setRenewals] = useState(0);
  const now = Date.now();
  useEffect(() => {
    if (end === null || now >= end) return;
    const timer = setTimeout(() => setRenewals((count) => count + 1), end - now > 70_000 ? 10_000 : 1_000);
    return () => clearTimeout(timer);
  }, [end, now]);
  return now;
}

export function SteppingAway({ away }: { away: Away }): JSX.Element {
  const now = useNowUntil(away.expiresAt);
  const isCold = away.expiresAt !== null && away.expiresAt <= now;
  const warmth =
    away.expiresAt === null
      ? "The transcript does not show how long the cache lasts."
      : `By estimate the cache ${isCold ? "has gone cold" : `stays warm for ${duration((away.expiresAt - now) / 1_000)}`}.`;
  return (
    <p data-testid="away">
      <strong>{isCold ? "Coming back?" : "Stepping away?"}</strong> {warmth}{" "}
      {isCold ? away.onceCold : away.whileWarm}
    </p>
  );
}
