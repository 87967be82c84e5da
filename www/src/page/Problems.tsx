import type { Problem } from "../sources/types.ts";
import { Notice } from "./Notice.tsx";

/** A cause that more files than this share is told once. */
const MOST_NAMED = 3;

interface Props {
  title: string;
  problems: Problem[];
  onDismiss?: () => void;
}

export function Problems({ title, problems, onDismiss }: Props) {
  if (problems.length === 0) return null;
  const line = ([cause, alike]: [string, Problem[]]) =>
    alike.length > MOST_NAMED ? (
      <li key={cause}>
        <details>
          <summary>
            Each of {alike.length} files {cause}
          </summary>
          <code>{alike.map(({ path }) => path).join(", ")}</code>
        </details>
      </li>
    ) : (
      alike.map(({ path }) => (
        <li key={path + cause}>
          <code>{path}</code> {cause}
        </li>
      ))
    );
  return (
    <Notice title={title} onDismiss={onDismiss}>
      <ul>{[...Map.groupBy(problems, ({ cause }) => cause)].map(line)}</ul>
    </Notice>
  );
}
