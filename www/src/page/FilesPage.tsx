import { useState } from "preact/hooks";
import { FilesSource, type FilesState } from "../sources/files.ts";
import { DropTarget } from "./DropTarget.tsx";
import { Notice } from "./Notice.tsx";
import { OpenFiles } from "./OpenFiles.tsx";
import { Pickers } from "./Pickers.tsx";
import { ReadProgress } from "./ReadProgress.tsx";
import { Shell } from "./Shell.tsx";
import { useStore } from "./useStore.ts";
import { Welcome } from "./Welcome.tsx";

function Problems({ problems, onDismiss }: Pick<FilesState, "problems"> & { onDismiss: () => void }) {
  return (
    <Notice title="Not everything could be opened" onDismiss={onDismiss}>
      <ul>
        {problems.map(({ path, cause }) => (
          <li key={path}>
            <code>{path}</code> {cause}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

export function FilesPage() {
  const [source] = useState(() => new FilesSource());
  const state = useStore(source);
  const { problems, failure, isReading, progress } = state;
  const isEmpty = state.sessions.length + state.documents.length === 0;
  return (
    <Shell tools={!isEmpty && <Pickers onOpen={source.open} />}>
      {failure && (
        <Notice title="Nothing was opened" onDismiss={source.dismiss}>
          {failure}
        </Notice>
      )}
      {problems.length > 0 && <Problems problems={problems} onDismiss={source.dismiss} />}
      {isEmpty ? (
        <Welcome onOpen={source.open} onDemo={source.openDemo} />
      ) : (
        <OpenFiles source={source} state={state} />
      )}
      {isReading && <ReadProgress progress={progress} onStop={source.stop} />}
      <DropTarget onOpen={source.open} />
    </Shell>
  );
}
