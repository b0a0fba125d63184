import type { Deadline } from "../../base/index.ts";
import type { RunOptions } from "../../project/index.ts";
import { loadProject } from "../../project/index.ts";
import { type Pool, TestBed } from "../../runner/index.ts";
import { Editing } from "./editing.ts";
import { openDoor } from "./http.ts";
import { Viewer } from "./viewer.ts";
import { Workspace } from "./workspace.ts";

/** The page decides what runs and when it pauses, and shows a trace of every test, whatever the config says. */
const FOR_THE_PAGE = { trace: true, repeat: 1, bail: false, coverage: false, pauseOnFailure: false } as const;

export interface UiOptions {
  run: RunOptions;
  port?: number;
  /** The page can be opened at this address. */
  onReady: (url: string) => void;
}

/** Serves `snapref ui` until `stop` ends. */
export async function serveUi({ run, port, onReady }: UiOptions, pool: Pool, stop: Deadline): Promise<void> {
  const workspace = new Workspace(new TestBed(await loadProject({ ...run, ...FOR_THE_PAGE }), pool));
  try {
    await workspace.load();
    const [editing, viewers] = [new Editing(workspace), new Set<Viewer>()];
    const door = await openDoor({
      port,
      files: workspace.folders.root,
      onPage: (socket) => new Viewer(socket, workspace, editing, viewers),
    });
    onReady(door.url);
    await new Promise((resolve) => stop.onEnd(resolve));
    await door.close();
  } finally {
    await workspace.close();
  }
}
