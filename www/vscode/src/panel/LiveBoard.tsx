import type { JSX } from "preact";
import { Card } from "../../../src/components/Card.tsx";
import { useNowUntil } from "../../../src/components/Choices.tsx";
import { LampBadge } from "../../../src/components/LampBadge.tsx";
import { agentName, dollars, duration, lastPart, tokens } from "../../../src/format.ts";
import { signalAt } from "../../../src/signal.ts";
import type { ListedSession } from "../protocol.ts";

interface Props {
  sessions: ListedSession[];
  followed: string | null;
  onPin: (path: string) => void;
}

const expiryOf = ({ status }: ListedSession): number | null => status.advice.away?.expiresAt ?? null;

export function LiveBoard({ sessions, followed, onPin }: Props): JSX.Element {
  const coming = sessions.flatMap((session) => expiryOf(session) ?? []).filter((at) => at > Date.now());
  const now = useNowUntil(coming.length > 0 ? Math.min(...coming) : null);
  const rows = sessions.map((session) => {
    const expiresAt = expiryOf(session);
    const isCold = expiresAt !== null && expiresAt <= now;
    const warmth =
      expiresAt === null
        ? "expiry unknown"
        : isCold
          ? "cold"
          : `warm ~${duration((expiresAt - now) / 1_000)}`;
    return { ...session, isCold, warmth, atRisk: session.status.advice.away?.atRisk ?? null };
  });
  // A cold cache has nothing left to lose, and an unknown price is not a low one.
  const rank = ({ isCold, atRisk }: (typeof rows)[number]): number =>
    isCold ? -1 : (atRisk ?? Number.MAX_VALUE);
  return (
    <Card
      title="Live sessions"
      about="What each would pay extra, by estimate, if its cache went cold. Click one to pin it."
    >
      <ul class="rows">
        {rows
          .sort((one, other) => rank(other) - rank(one))
          .map(({ path, name, status, isCold, warmth, atRisk }) => (
            <li key={path} class={path === followed ? "selected" : ""}>
              <button type="button" title={path} aria-current={path === followed} onClick={() => onPin(path)}>
                <LampBadge
                  lamp={signalAt(status.advice, Date.now()).lamp}
                  words={lastPart(status.project ?? path)}
                />
                <strong>{isCold ? "–" : dollars(atRisk)}</strong>
                <span class="about">
                  {[name, agentName(status.agent), tokens(status.L ?? 0)].filter(Boolean).join(" · ")}
                </span>
                <span class="about">{warmth}</span>
              </button>
            </li>
          ))}
      </ul>
    </Card>
  );
}
