import { useRef } from "preact/hooks";
import { pickedEntries } from "../sources/entries.ts";
import type { Entry } from "../sources/types.ts";

export type Open = (listing: Promise<Entry[]>) => void;

function Picker({ label, isFolder, onOpen }: { label: string; isFolder: boolean; onOpen: Open }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" class="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...{ webkitdirectory: isFolder }}
        onChange={({ currentTarget }) => {
          onOpen(pickedEntries([...(currentTarget.files ?? [])]));
          // Or else picking the same file again, after it has grown, would raise no event.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

export function Pickers({ onOpen }: { onOpen: Open }) {
  return (
    <>
      <Picker label="Open files" isFolder={false} onOpen={onOpen} />
      <Picker label="Open a folder" isFolder={true} onOpen={onOpen} />
    </>
  );
}
