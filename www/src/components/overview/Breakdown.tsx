import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatCount, type Overview } from "../../../../pkg/carrycost.js";
import { cost, shortCost } from "../../format";
import { Card } from "../Card";
import { daysFrom, monthOf } from "./days";
import { Name } from "./Line";
import { More } from "./More";
import { Switch } from "./Switch";
import { during, type Move, type OverviewPlace } from "./source";
import { type Figures, narrowedTo, splitsOf, stackBy, totalOf } from "./splits";

const FIRST_ROWS = 25;

const ABOUT: Record<string, string> = {
  month: "Calendar months, as far as they lie in the period.",
  branch: "Each call counts for the branch that it was made on, so a session can be in several rows.",
  pr: "A pull request gets its branch's calls once an agent has opened it or pushed to it.",
  person: "A call has a person if it was exported with a label.",
};

interface Row extends Figures {
  name: string;
  detail: string | null;
  narrowing: OverviewPlace | undefined;
}

function rowsBy(overview: Overview, by: string): Row[] {
  const stack = stackBy(overview, by);
  if (stack)
    return stack.shares.map((share) => ({
      ...share,
      name: share.label,
      detail: share.projectLabel,
      narrowing: share.canNarrow ? narrowedTo(stack, share) : undefined,
    }));
  return overview.months.map((month) => ({
    ...month,
    name: monthOf(month.since),
    detail: month.isWhole ? null : `only ${daysFrom(month.since, month.until)}`,
    narrowing: during({ since: month.since, until: month.until }),
  }));
}

interface Props {
  overview: Overview;
  by: string | undefined;
  canNarrow: boolean;
  move: Move;
}

/** The whole spend in a table, split one way. */
export function Breakdown({ overview, by: wanted, canNarrow, move }: Props): JSX.Element {
  const choices = new Map([...splitsOf(overview), ["month", "Month"]]);
  const by = [wanted, "person"].find((by) => by && choices.has(by)) ?? "branch";
  const heading = choices.get(by) ?? "";
  const [shown, setShown] = useState(FIRST_ROWS);
  const rows = rowsBy(overview, by);
  const total = totalOf(rows);
  const dearest = rows.reduce((most, { pricedCost }) => Math.max(most, pricedCost), 0);
  const cells = (figures: Figures, share?: number) => (
    <>
      <td class="overview-wide overview-bar-cell">
        {share !== undefined && <i style={{ "--share": share }} />}
      </td>
      <td class="number overview-roomy">{formatCount(figures.calls)}</td>
      <td class="number" title={cost(figures)}>
        {shortCost(figures)}
      </td>
    </>
  );
  return (
    <Card
      title={`Spend by ${heading.toLowerCase()}`}
      about={ABOUT[by]}
      action={
        <Switch label="Split by" choices={[...choices]} chosen={by} onChoose={(by) => move({ by }, false)} />
      }
    >
      <table class="overview-breakdown">
        <thead>
          <tr>
            <th scope="col">{heading}</th>
            <td class="overview-wide" />
            <th scope="col" class="number overview-roomy">
              Calls
            </th>
            <th scope="col" class="number">
              Cost
            </th>
          </tr>
          <tr class="overview-total" data-testid="breakdown-total">
            <th scope="row">In all</th>
            {cells(total)}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map(({ name, detail, narrowing, ...figures }, rank) => (
            <tr key={rank}>
              <th scope="row">
                <Name onChoose={canNarrow && narrowing && (() => move({ ...narrowing, section: undefined }))}>
                  {name}
                </Name>{" "}
                {detail && <small class="muted">{detail}</small>}
              </th>
              {cells(figures, figures.pricedCost / (dearest || 1))}
            </tr>
          ))}
        </tbody>
      </table>
      <More shown={shown} all={rows.length} onShow={setShown} />
    </Card>
  );
}
