import type { JSX } from "preact";
import type { Trend } from "../../../../pkg/carrycost.js";
import { counted, moment } from "../../format";
import { Card } from "../Card";
import { Chart, type ChartOptions, type Palette } from "../Chart";
import { line, mark, overCalls } from "../paint";
import { estimated, estimatedShare } from "./estimates";

function options(palette: Palette): ChartOptions {
  const points = { show: true, size: 8, fill: palette.accent };
  return { ...overCalls(palette, (share) => `${share}%`), series: [{}, line(palette.accent, { points })] };
}

interface Props {
  trend: Trend;
  /** How many errors each report has, by its name. */
  errors: Map<string, number>;
  chosen: string | undefined;
  onChoose: (name: string) => void;
}

export function ReuseTrend({ trend: { runs, change }, errors, chosen, onChoose }: Props): JSX.Element {
  const moved =
    change === null
      ? ""
      : ` From the first run to the last it moved by ${change > 0 ? "+" : ""}${change} points.`;
  const broken = runs.filter(({ name }) => errors.get(name)).length;
  const warning =
    broken > 0 ? ` It counts ${counted(broken, "report")} with errors, marked by a triangle.` : "";
  return (
    <Card
      title={`Reuse across ${counted(runs.length, "run")}`}
      about={`The estimated share of each run’s context that was reused. It comes from character counts, not from the provider’s cache.${moved}${warning}`}
    >
      <Chart
        label="Estimated reuse share by run"
        height={150}
        data={[runs.map((_, index) => index + 1), runs.map((run) => run.share)]}
        options={options}
        annotate={(plot, palette) =>
          runs.forEach(({ name, share }, index) => {
            if (errors.get(name) && share !== null)
              mark(plot, [index + 1, share], "triangle", palette.red, palette);
          })
        }
      />
      <div class="session-list">
        <table>
          <thead>
            <tr>
              <th scope="col">Run</th>
              {["Started", "Fresh", "Cached", "Unknown rows", "Reuse"].map((name) => (
                <th key={name} scope="col" class={name === "Reuse" ? "number" : "number minor"}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {runs.map((run, index) => (
              <tr key={run.name} class={run.name === chosen ? "selected" : ""}>
                <th scope="row">
                  {index + 1}.{" "}
                  <button
                    type="button"
                    class="link"
                    aria-current={run.name === chosen}
                    onClick={() => onChoose(run.name)}
                  >
                    {run.name}
                  </button>{" "}
                  {errors.get(run.name) ? (
                    <span class="tag has-errors">{counted(errors.get(run.name) ?? 0, "error")}</span>
                  ) : null}
                </th>
                <td class="number minor">{moment(run.startedAt)}</td>
                <td class="number minor">{estimated(run.fresh)}</td>
                <td class="number minor">{estimated(run.cached)}</td>
                <td class="number minor">{run.unknownRows}</td>
                <td class="number">{estimatedShare(run.share)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
