import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Card } from "../../../src/components/Card.tsx";
import { useNowUntil } from "../../../src/components/clock.ts";
import { LampBadge } from "../../../src/components/LampBadge.tsx";
import { agentName, dollars, duration, lastPart, tokens } from "../../../src/format.ts";
import { isColdAt, signalOf } from "../../../src/signal.ts";
import type { Reading } from "../protocol.ts";

/** More rows would push the session's own figures off the screen. */
const FIRST_SHOWN = 3;

interface Props {
  sessions: Reading[];
  shown: string | null;
  onPin: (path: string) => void;
}

/** The dearest to resume first. A cold cache has nothing left to lose, and a session with no price cannot be ranked. */
function rank({ status: { advice } }: Reading, now: number): number {
  const price = advice.away?.resumeCost ?? null;
  return price === null ? -2 : isColdAt(advice, now) ? -1 : price;
}

function Row({ session: { path, status, words }, now }: { session: Reading; now: number }): JSX.Element {
  const { expiresAt = null, resumeCost = null } = status.advice.away ?? {};
  const isCold = isColdAt(status.advice, now);
  const facts = [lastPart(status.project ?? ""), tokens(status.L ?? 0), agentName(status.agent)];
  return (
    <>
      <LampBadge lamp={signalOf({ status, words }, now).lamp} words={words.name || lastPart(path)} />
      <strong>{resumeCost === null ? "no price" : dollars(resumeCost)}</strong>
      <span class="about facts">{facts.filter(Boolean).join(" · ")}</span>
      <span class="about">
        {expiresAt !== null && (isCold ? "cold" : `warm ~${duration((expiresAt - now) / 1_000)}`)}
      </span>
    </>
  );
}

export function LiveBoard({ sessions, shown, onPin }: Props): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const expiries = sessions.flatMap(({ status }) => status.advice.away?.expiresAt ?? []);
  const coming = expiries.filter((at) => at > Date.now());
  const now = useNowUntil(coming.length > 0 ? Math.min(...coming) : null);
  const ranked = [...sessions].sort((one, other) => rank(other, now) - rank(one, now));
  const listed = ranked.filter(({ path }, place) => isWhole || place < FIRST_SHOWN || path === shown);
  return (
    <Card title="Live sessions" about="What resuming cold would cost each, by estimate. Click one to pin it.">
      <ul class="rows">
        {listed.map((session) => {
          const { path } = session;
          return (
            <li key={path} class={path === shown ? "selected" : ""}>
              <button type="button" title={path} aria-current={path === shown} onClick={() => onPin(path)}>
                <Row session={session} now={now} />
              </button>
            </li>
          );
        })}
      </ul>
      {(isWhole || ranked.length > listed.length) && (
        <button type="button" class="link" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show fewer" : `Show all ${ranked.length}`}
        </button>
      )}
    </Card>
  );
}
