// The suite as a tree: folders, files, a file's tests, their rows, and the projects that each runs under.
import { type Group, groupBy } from "../../../base/index.ts";
import type { ListedTest } from "../../protocol.ts";

export interface TreeNode {
  key: string;
  label: string;
  /** Set on the topmost node of a file. */
  file?: string;
  isFolder?: boolean;
  tests: ListedTest[];
  /** Empty for a test. */
  children: TreeNode[];
}

export interface Row {
  node: TreeNode;
  parent?: TreeNode;
  /** Both count from 1. */
  level: number;
  position: number;
  siblings: number;
}

/** A name is put together as `Playbook › Test [row]`. */
function partsOf({ name, entry, row, project }: ListedTest): string[] {
  const rowAt = row === undefined ? -1 : name.lastIndexOf(" [");
  const [title, rowName] = rowAt < 0 ? [name, ""] : [name.slice(0, rowAt), name.slice(rowAt + 2, -1)];
  const [playbook = "", ...test] = entry === undefined ? [title] : title.split(" › ");
  return [playbook, test.join(" › "), rowName, project ?? ""];
}

/** What tells tests apart at each of the levels of `partsOf`. */
const LEVELS = ["file", "entry", "row", "project"] as const;

/** A level at which there is nothing to choose has no node, and adds its part of the name to the one above. */
function nodeOf(tests: Group<ListedTest>, level: number, above: string): TreeNode {
  const [first] = tests;
  const fork = LEVELS.findIndex((field, at) => at > level && tests.some((test) => test[field] !== first[field]));
  const field = LEVELS[fork];
  const end = field ? fork : Math.max(level + 1, LEVELS.indexOf("project"));
  const label = partsOf(first).slice(level, end).filter(Boolean).join(" › ") || first.name;
  const key = field ? `${above}\n${fork}` : first.id;
  const groups = field ? [...groupBy(tests, (test) => String(test[field]))] : [];
  const children = groups.map(([value, group]) => nodeOf(group, fork, `${key}\n${value}`));
  return { key, label, file: level === 0 ? first.file : undefined, tests, children };
}

export function nodesIn(folder: string, tests: ListedTest[]): TreeNode[] {
  const entryOf = ({ file }: ListedTest): string => /^[^/]*\/?/.exec(file.slice(folder.length))?.[0] ?? "";
  const nodes = [...groupBy(tests, entryOf)].map(([name, group]): TreeNode => {
    const key = folder + name;
    if (!name.endsWith("/")) return nodeOf(group, 0, key);
    return { key, label: name.slice(0, -1), isFolder: true, tests: group, children: nodesIn(key, group) };
  });
  return nodes.sort((a, b) => Number(b.isFolder ?? false) - Number(a.isFolder ?? false));
}

/** The folder that holds every test, with its slash. The tree starts inside it. */
export function commonFolder(tests: ListedTest[]): string {
  const parent = (path: string): string => path.replace(/[^/]*\/?$/, "");
  let folder = parent(tests[0]?.file ?? "");
  for (const { file } of tests) while (!file.startsWith(folder)) folder = parent(folder);
  return folder;
}

export function inTreeOrder(tests: ListedTest[]): ListedTest[] {
  const below = (node: TreeNode): ListedTest[] =>
    node.children.length > 0 ? node.children.flatMap(below) : node.tests;
  return nodesIn("", tests).flatMap(below);
}

export function rowsOf(nodes: TreeNode[], closed: ReadonlySet<string>, parent?: TreeNode, level = 1): Row[] {
  return nodes.flatMap((node, at) => [
    { node, parent, level, position: at + 1, siblings: nodes.length },
    ...(closed.has(node.key) ? [] : rowsOf(node.children, closed, node, level + 1)),
  ]);
}
