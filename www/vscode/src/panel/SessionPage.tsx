import type { JSX } from "preact";
import { SessionView, type SessionViewProps } from "../../../src/components/SessionView.tsx";
import type { Opened } from "../protocol.ts";
import type { Editor } from "./editor.ts";

type Props = Opened & Pick<SessionViewProps, "picker" | "children"> & { editor: Editor };

/** A session on this disk, with what the editor can do for it. It is given no way to store a price. */
export function SessionPage({ editor, path, ...shown }: Props): JSX.Element {
  return (
    <SessionView
      key={path}
      name=""
      {...shown}
      onChoose={async (paths, included) => {
        await editor.call({ type: "choose", session: path, paths, included });
      }}
      onDraft={() => editor.call({ type: "draft", session: path })}
      onOpen={editor.open}
    />
  );
}
