import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { FileBucket, Inclusion } from "../../../pkg/carrycost.js";
import { dollars, tokens } from "../format";
import { type TreeNode, treeOf } from "./folders";
import { type SortKeys, useSorting } from "./sorting";

const KEYS: SortKeys<TreeNode, "name" | "tokens" | "rent" | "rereads"> = {
  name: (node) => node.name,
  tokens: (node) => node.tokens,
  rent: (node) => node.rent,
  rereads: (node) => node.rereads,
};

const REASONS: Partial<Record<Inclusion, string>> = {
  gitignored: "gitignored",
  user_included: "your choice",
  user_excluded: "your choice",
  siblings_included: "like its siblings",
  siblings_excluded: "like its siblings",
};

/** With more files than this, folders start closed. */
const OPEN_UP_TO = 24;

export interface Choosing {
  isIncluded: (file: FileBucket) => boolean;
  onChoose: (paths: string[], included: boolean) => void;
  /** Makes each file's name a link, where the host can open files. */
  onOpen?: ((path: string) => void) | undefined;
}

/** A path that wraps at its slashes rather than inside a name. */
function breakable(path: string): (string | JSX.Element)[] {
  return path.split(/(?<=\/)/).flatMap((part, place) => (place === 0 ? [part] : [<wbr key={place} />, part]));
}

export function BucketTree({
  files,
  isIncluded,
  onChoose,
  onOpen,
}: { files: FileBucket[] } & Choosing): JSX.Element {
  const tree = useMemo(() => treeOf(files), [files]);
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const { sorted, heading } = useSorting(KEYS, "tokens", ["name"]);
  const largest = Math.max(1, ...tree.map((node) => node.tokens));

  const rows = (node: TreeNode, depth: number): JSX.Element[] => {
    const isOpen = toggled[node.id] ?? files.length <= OPEN_UP_TO;
    const file = node.children.length === 0 ? node.files[0] : undefined;
    const included = node.files.filter(isIncluded).length;
    const toggle = (): void => setToggled({ ...toggled, [node.id]: !isOpen });
    const row = (
      <tr key={node.id} class={included === 0 ? "left-out" : ""}>
        <th scope="row">
          <div class="bucket" style={{ "--depth": depth }}>
            <input
              type="checkbox"
              aria-label={file?.name ?? node.name}
              checked={included === node.files.length}
              indeterminate={included > 0 && included < node.files.length}
              onChange={(event) => onChoose(node.paths, event.currentTarget.checked)}
            />
            {!file && (
              <button type="button" class="folder" aria-expanded={isOpen} onClick={toggle}>
                {breakable(node.name)} <span class="muted">{node.files.length}</span>
              </button>
            )}
            {file && onOpen && !file.isSkill ? (
              <button type="button" class="link" title={file.path} onClick={() => onOpen(file.path)}>
                {breakable(node.name)}
              </button>
            ) : (
              file && <span title={file.path}>{breakable(node.name)}</span>
            )}
            {file && REASONS[file.reason] && <span class="tag">{REASONS[file.reason]}</span>}
          </div>
        </th>
        <SizeCell count={node.tokens} largest={largest} />
        <td class="number rent">{dollars(node.rent)}</td>
        <td class="number minor">{node.rereads || ""}</td>
      </tr>
    );
    return [row, ...(isOpen ? sorted(node.children).flatMap((child) => rows(child, depth + 1)) : [])];
  };
  return (
    <table class="buckets">
      <thead>
        <tr>
          {heading("name", "File or skill")}
          {heading("tokens", "Tokens", "number size")}
          {heading("rent", "Rent", "number rent")}
          {heading("rereads", "Re-reads", "number minor")}
        </tr>
      </thead>
      <tbody>{sorted(tree).flatMap((node) => rows(node, 0))}</tbody>
    </table>
  );
}

export function SizeCell({ count, largest }: { count: number; largest: number }): JSX.Element {
  return (
    <td class="number size">
      <span class="size-bar" style={{ "--share": count / largest }} />
      {tokens(count)}
    </td>
  );
}
