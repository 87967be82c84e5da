import type { FileBucket } from "../../../pkg/carrycost.js";

/** A file, or a folder with the sums of what lies below it. */
export interface TreeNode {
  id: string;
  name: string;
  /** What a tick on it chooses. A folder of the project is one path, so that the tick covers later files. */
  paths: string[];
  files: FileBucket[];
  children: TreeNode[];
  tokens: number;
  rent: number | null;
  rereads: number;
}

/** Deeper folders are listed flat, so that an absurd path cannot exhaust the stack. */
const MAX_DEPTH = 24;

function partsOf(file: FileBucket): string[] {
  if (file.isSkill) return ["Skills", file.name.slice(file.name.indexOf(":") + 1)];
  const parts = file.name.split("/").filter(Boolean);
  const bounded = [...parts.slice(0, MAX_DEPTH), parts.slice(MAX_DEPTH).join("/")].filter(Boolean);
  return file.name === file.path && parts.length > 1 ? ["Outside the project", ...bounded] : bounded;
}

export function treeOf(files: FileBucket[]): TreeNode[] {
  return nodesAt(new Map(files.map((file) => [file, partsOf(file)])), files, 0, "");
}

function nodesAt(
  parts: Map<FileBucket, string[]>,
  files: FileBucket[],
  depth: number,
  parent: string,
): TreeNode[] {
  const groups = new Map<string, FileBucket[]>();
  for (const file of files) {
    const path = parts.get(file) ?? [];
    const name = (path[depth] ?? file.name) + (depth + 1 < path.length ? "/" : "");
    groups.get(name)?.push(file) ?? groups.set(name, [file]);
  }
  return [...groups].map(([name, held]) => {
    const id = parent + name;
    const children = name.endsWith("/") ? nodesAt(parts, held, depth + 1, id) : [];
    const isGroup = depth === 0 && held[0] !== undefined && !held[0].name.startsWith(name);
    const [only] = children;
    // A folder with one entry reads better as part of that entry's name.
    if (only && children.length === 1 && !isGroup) return { ...only, name: name + only.name };
    const sum = (of: (file: FileBucket) => number): number =>
      held.reduce((total, file) => total + of(file), 0);
    // A folder outside the project may hold the project itself.
    const inProject = held.find((file) => !file.isSkill && file.name !== file.path);
    const root = inProject?.path.slice(0, -inProject.name.length);
    return {
      id,
      paths: root && children.length > 0 ? [root + id] : held.map((file) => file.path),
      name: isGroup ? name.replace(/\/$/, "") : name,
      files: held,
      children,
      tokens: sum((file) => file.tokens),
      rent: held.some((file) => file.rent === null) ? null : sum((file) => file.rent ?? 0),
      rereads: sum((file) => file.rereads),
    };
  });
}
