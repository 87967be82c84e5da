import type { JSX } from "preact";
import type { WorkDigest } from "../../../../pkg/carrycost.js";
import { moment, percent } from "../../format";
import { Card } from "../Card";

const figure = (value: number | null): string => value?.toFixed(2) ?? "unknown";

export function Digests({ digests }: { digests: WorkDigest[] }): JSX.Element {
  const fastest = digests.reduce((most, { pace }) => Math.max(most, pace ?? 0), 0);
  return (
    <Card
      title="Pace by digest"
      about="A digest covers five rated merges. Pace is their points per active hour; the active share is the part of that period in which any agent had a turn."
    >
      <div class="session-list">
        <table>
          <thead>
            <tr>
              <th scope="col">Cards</th>
              <th scope="col" class="minor stack" aria-label="Pace, as a bar" />
              {["Pace", "Active share", "Mean rating", "Points per wall hour", "Left out"].map(
                (name, index) => (
                  <th key={name} scope="col" class={index < 2 ? "number" : "number minor"}>
                    {name}
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {[...digests].reverse().map((digest) => (
              <tr key={`${digest.lane}/${digest.last}`}>
                <th scope="row">
                  {digest.first} to {digest.last}
                  <p class="about">
                    {digest.lane} · ended {moment(digest.to)}
                  </p>
                </th>
                <td class="minor stack">
                  {digest.pace ? <span class="fresh" style={{ "--share": digest.pace / fastest }} /> : null}
                </td>
                <td class="number">{figure(digest.pace)}</td>
                <td class="number">
                  {digest.activeShare === null ? "unknown" : percent(digest.activeShare)}
                </td>
                <td class="number minor">{figure(digest.meanRating)}</td>
                <td class="number minor">{figure(digest.pointsPerWallHour)}</td>
                <td class="number minor">
                  {Object.entries(digest.excluded)
                    .flatMap(([kind, count]) => (count ? [`${count} ${kind}`] : []))
                    .join(", ") || "none"}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
