import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BudgetLine, Overview, Pressure, QuotaLine } from "../../../../pkg/carrycost.js";
import { counted, moment, shortCost } from "../../format";
import { Card } from "../Card";
import { Line } from "./Line";
import { More } from "./More";
import { during, type Move, type OnOpen } from "./source";
import { WIDENED } from "./splits";

const FIRST_USERS = 8;

interface Filling {
  headline: string;
  pressure: Pressure;
  used: number;
  limit: number;
}

export const ofWindow = (line: QuotaLine): Filling => ({ ...line, used: line.usedPercent, limit: 100 });
export const ofBudget = (line: BudgetLine): Filling => ({
  ...line,
  used: line.pricedCost,
  limit: line.budget,
});

export function Gauge({ headline, pressure, used, limit }: Filling): JSX.Element {
  return <meter class={`overview-gauge ${pressure}`} aria-label={headline} value={used} max={limit} />;
}

function Window({ line, onOpen }: { line: QuotaLine; onOpen: OnOpen }): JSX.Element {
  const { headline, outlook, users, notes } = line;
  const [shown, setShown] = useState(FIRST_USERS);
  return (
    <Card title={headline}>
      <Gauge {...ofWindow(line)} />
      <p>{outlook}</p>
      {users.length > 0 && (
        <div class="overview-parts">
          <h3>What used it</h3>
          {users.slice(0, shown).map((user, rank) => {
            const { session, name, project, calls, used, usedPercent } = user;
            return (
              <Line
                key={rank}
                name={name}
                onChoose={onOpen && session !== null && (() => onOpen(session))}
                detail={
                  session && [project, counted(calls, "call"), shortCost(user)].filter(Boolean).join(" · ")
                }
                share={usedPercent / 100}
                figure={used}
              />
            );
          })}
        </div>
      )}
      <More shown={shown} all={users.length} onShow={setShown} />
      {notes.length > 0 && <p class="about">{notes.join(" ")}</p>}
    </Card>
  );
}

interface Props {
  overview: Overview;
  isSaved: boolean;
  move: Move;
  onOpen: OnOpen;
}

/** The quota's windows and the budgets, as `carrycost quota` has them. */
export function Limits({ overview: { quota, budgets, madeAt }, isSaved, move, onOpen }: Props): JSX.Element {
  const ended = quota.filter(({ hasReset }) => hasReset);
  // A budget counts every call of its period, so the way to it leaves all narrowing behind.
  const look = (period: string): void => move({ ...WIDENED, ...during({ period }), section: undefined });
  return (
    <>
      <p class="about">
        {isSaved
          ? `As they stood on ${moment(madeAt)}, when this report was saved.`
          : "As they stand now for all your work, whatever the period above."}
      </p>
      {budgets.length > 0 && (
        <Card title="Budgets" about="A budget only tells you. Nothing is stopped when it is passed.">
          {budgets.map((line) => (
            <div key={line.period} class="overview-quota">
              <p>
                {line.standing}{" "}
                {!isSaved && (
                  <button type="button" class="link" onClick={() => look(line.period)}>
                    Show {line.period}
                  </button>
                )}
              </p>
              <Gauge {...ofBudget(line)} />
            </div>
          ))}
        </Card>
      )}
      <div class="overview-cards">
        {quota.map((line, rank) => !line.hasReset && <Window key={rank} line={line} onOpen={onOpen} />)}
      </div>
      {ended.map(({ headline, outlook }) => (
        <p key={headline} class="about">
          {headline}. {outlook}
        </p>
      ))}
    </>
  );
}
