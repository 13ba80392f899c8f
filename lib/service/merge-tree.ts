import type { FolderFile } from "./folder.ts";
import { digest } from "./version.ts";

/** `id` changes when, and only when, a file under the node does. */
export type TreeNode = { id: string; bytes: number } & ({ file: FolderFile } | { children: TreeNode[] });

/** Large statistics merge few at a time: that bounds both the memory held and what one new file rereads. */
const BRANCHES = 4;
/** Small files merge many at a time, which spares levels of copies. */
const BUCKET = { files: 64, bytes: 4 * 2 ** 20 };
const HASH_DIGITS = 32;

export function leafOf(file: FolderFile): TreeNode {
  return { id: digest(JSON.stringify([file.name, file.etag])), bytes: file.size, file };
}

/**
 * The order in which files' statistics merge. It follows from the files alone, whatever their history, so the
 * same files give the same version. Files are bucketed by the hash of their names, so a change touches one path.
 */
export function buildTree(files: readonly FolderFile[]): TreeNode {
  const placed = files.map((file) => ({ hash: digest(file.name, HASH_DIGITS), leaf: leafOf(file) }));
  placed.sort((a, b) => (a.hash < b.hash ? -1 : 1));
  return subtree(placed, 0);
}

function subtree(placed: { hash: string; leaf: TreeNode }[], depth: number): TreeNode {
  const bytes = placed.reduce((sum, { leaf }) => sum + leaf.bytes, 0);
  let children: TreeNode[];
  if (placed.length <= BRANCHES || (placed.length <= BUCKET.files && bytes <= BUCKET.bytes)) {
    children = placed.map(({ leaf }) => leaf);
  } else {
    const branches = Array.from({ length: BRANCHES }, (): typeof placed => []);
    for (const entry of placed) branches[Number.parseInt(entry.hash[depth], 16) % BRANCHES].push(entry);
    children = branches.filter((branch) => branch.length > 0).map((branch) => subtree(branch, depth + 1));
  }
  if (children.length === 1) return children[0];
  return { id: digest(children.map(({ id }) => id).join()), bytes, children };
}

export function* nodesOf(node: TreeNode): Generator<TreeNode> {
  yield node;
  if ("children" in node) for (const child of node.children) yield* nodesOf(child);
}
