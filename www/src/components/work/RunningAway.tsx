import type { JSX } from "preact";
import type { WorkBoard, WorkCard } from "../../../../pkg/carrycost.js";
import { LampBadge } from "../LampBadge";

/** Names the cards that are running away; null if none is. */
export function runawayHeadline(cards: WorkCard[]): string | null {
  const [card, ...more] = cards.filter(({ isRunningAway }) => isRunningAway);
  if (!card) return null;
  if (more.length > 0) return `${more.length + 1} cards are taking far longer than their budgets allow.`;
  const project = card.project === null ? "" : ` in ${card.project}`;
  const measure = card.isBudgetStated ? "its budget allows" : "its rating warrants";
  return `${card.id}${project} is taking far longer than ${measure}.`;
}

/** The sign, beside a session, that the cards need a look. */
export function RunningAway({ board, onShow }: { board: WorkBoard; onShow: () => void }): JSX.Element | null {
  const headline = runawayHeadline(board.cards);
  if (!headline) return null;
  return (
    <p class="running-away" role="status">
      <LampBadge lamp="red" words="Running away" />
      <span>{headline}</span>
      <button type="button" class="link" onClick={onShow}>
        Show the cards
      </button>
    </p>
  );
}
