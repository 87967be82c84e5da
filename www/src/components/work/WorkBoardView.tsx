import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { WorkBoard } from "../../../../pkg/carrycost.js";
import { counted } from "../../format";
import { Card } from "../Card";
import { FigureRow } from "../Figures";
import { LampBadge } from "../LampBadge";
import { CardTable, keyOf } from "./CardTable";
import { Digests } from "./Digests";
import { runawayHeadline } from "./RunningAway";
import { Turns } from "./Turns";

export function WorkBoardView({ board }: { board: WorkBoard }): JSX.Element {
  const { cards, median, excluded, digests, skippedLines } = board;
  const inFlight = cards.filter((card) => card.inFlight && card.stage !== "merged");
  const drifting = cards.filter((card) => card.isRunningAway);
  const isJudged = inFlight.some((card) => card.ofBudget !== null);
  const [chosenKey, choose] = useState<string>();
  const chosen = cards.find((card) => keyOf(card) === chosenKey) ?? drifting[0] ?? cards[0];
  const basis =
    median.source === "ledger"
      ? `the median of ${counted(median.cards, "merged card")} here`
      : "a starting estimate, until 13 rated, complete cards have merged";
  return (
    <article class="session">
      <div class="verdict">
        <div class="verdict-head">
          <LampBadge
            lamp={drifting.length > 0 ? "red" : isJudged ? "green" : "white"}
            words={`${counted(inFlight.length, "card")} in flight`}
          />
        </div>
        <h1>
          {runawayHeadline(cards) ??
            (isJudged
              ? "No card in flight is running away."
              : "No measured card with a budget or a rating is in flight.")}
        </h1>
        <p class="reason">
          A card is one piece of work, such as a branch. Its minutes are those in which any of its agents had
          a turn. Its budget is the time that its first prompt stated, or else its rating in points times the
          usual minutes per point.
        </p>
        {skippedLines > 0 && <p class="about">{counted(skippedLines, "line")} could not be read.</p>}
      </div>
      <FigureRow
        figures={[
          ["Cards", String(cards.length), `${cards.filter((card) => card.stage === "merged").length} merged`],
          ["Per point", `${median.minutesPerPoint.toFixed(1)} min`, basis],
          [
            "Pace",
            digests.at(-1)?.pace?.toFixed(2) ?? "unknown",
            "points per active hour, in the latest digest",
          ],
          [
            "Left out",
            String(cards.filter((card) => card.exclusions.length > 0).length),
            `of pace: ${excluded.unrated} unrated, ${excluded.incomplete} incomplete, ${excluded.unmeasured} unmeasured`,
          ],
        ]}
      />
      <Card
        title="Minutes against budget"
        about="Each bar is in budgets. A notice comes once at 3× and once at 6×."
      >
        <CardTable cards={cards} chosen={chosen} onChoose={choose} />
      </Card>
      {chosen && <Turns card={chosen} />}
      {digests.length > 0 && <Digests digests={digests} />}
    </article>
  );
}
