import type { JSX } from "preact";
import type { WorkCard } from "../../../../pkg/carrycost.js";
import { counted, duration, moment } from "../../format";
import { Card } from "../Card";

/** One card's turns on a time axis, a track for each task. */
export function Turns({ card }: { card: WorkCard }): JSX.Element {
  const tasks = card.tasks.filter((task) => task.turns.length > 0);
  const turns = tasks.flatMap((task) => task.turns);
  const start = turns.reduce((least, turn) => Math.min(least, turn.from), Number.POSITIVE_INFINITY);
  const end = turns.reduce((most, turn) => Math.max(most, turn.to), start + 1);
  const along = (at: number): number => (at - start) / (end - start);
  return (
    <Card
      title={`Turns of ${card.id}`}
      about={
        turns.length > 0
          ? "A turn runs from a prompt to the agent’s stop. Turns that overlap count once, and a striped one has not ended."
          : card.tasks.length > 0
            ? "No turn has been recorded."
            : "These rows only name the card. Its turns are in the files of its sessions, so open the whole work-ledger folder."
      }
    >
      {turns.length > 0 && (
        <div class="tracks">
          {tasks.map((task) => [
            <span key={task.id}>{task.id}</span>,
            <div
              key={`${task.id}/turns`}
              class="track"
              role="img"
              aria-label={counted(task.turns.length, "turn")}
            >
              {task.turns.map(({ from, to, open }, index) => (
                <span
                  key={index}
                  class={open ? "turn open" : "turn"}
                  title={`${moment(from)}, ${duration((to - from) / 1_000)}`}
                  style={{ "--from": along(from), "--to": along(to) }}
                />
              ))}
            </div>,
          ])}
          <div class="track-ends about">
            <span>{moment(start)}</span>
            <span>{moment(end)}</span>
          </div>
        </div>
      )}
      {card.exclusions.map(({ kind, reason }) => (
        <p key={reason} class="finding">
          <span class="tag">{kind}</span> {reason}
        </p>
      ))}
    </Card>
  );
}
