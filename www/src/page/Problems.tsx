import { formatCount } from "../../../pkg/carrycost.js";
import type { Problem } from "../sources/types.ts";
import { Notice } from "./Notice.tsx";

/** What more files than this have in common is told once, and they are named behind a fold. */
const MOST_NAMED = 3;

interface Props {
  title: string;
  problems: Problem[];
  onDismiss?: () => void;
  isCalm?: boolean;
}

export function Problems({ title, problems, onDismiss, isCalm }: Props) {
  if (problems.length === 0) return null;
  const line = ({ path, cause }: Problem, said?: string) => (
    <li key={path + cause}>
      <code>{path}</code> {cause !== said && cause}
    </li>
  );
  const lines = ([kind, alike]: [string, Problem[]]) =>
    alike.length > MOST_NAMED ? (
      <li key={kind}>
        <details>
          <summary>
            Each of {formatCount(alike.length)} files {kind}
          </summary>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <ul class="page-notice-files" tabIndex={0}>
            {alike.map((problem) => line(problem, kind))}
          </ul>
        </details>
      </li>
    ) : (
      alike.map((problem) => line(problem))
    );
  return (
    <Notice title={title} onDismiss={onDismiss} isCalm={isCalm}>
      <ul>{[...Map.groupBy(problems, ({ kind, cause }) => kind ?? cause)].map(lines)}</ul>
    </Notice>
  );
}
