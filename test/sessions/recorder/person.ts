import path from "node:path";
import { afterAll, expect } from "vitest";
import { parse } from "yaml";
import { Deadline } from "../../../base/time/deadline.ts";
import { runPlaybook } from "../../../dsl/attempt/run-playbook.ts";
import { createCall } from "../../../dsl/engine/call.ts";
import { runSteps } from "../../../dsl/engine/run-steps.ts";
import type { Session } from "../../../dsl/engine/session.ts";
import { loadPlaybookFile } from "../../../dsl/playbook/load.ts";
import { ALLOW_ALL } from "../../../dsl/policy/policy.ts";
import { readStep } from "../../../dsl/step/read-step.ts";
import { BrowserSource } from "../../../project/browsers/source.ts";
import { createSession, type SessionSetup } from "../../../project/create-session.ts";
import { stepText } from "../../../sessions/export/playbook-text.ts";
import { RecordedFile } from "../../../sessions/recorder/recorded-file.ts";
import { Recorder } from "../../../sessions/recorder/recorder.ts";
import { project } from "../../support/cli.ts";
import { type Route, serve } from "../../support/site.ts";

const browsers = BrowserSource.of({});
afterAll(() => browsers.close());

/** Plays a person: steps that the recorder is not told of reach the page as real input. */
export async function act(session: Session, steps: string, folder?: string) {
  const read = (parse(steps) as unknown[]).map((step) => readStep(step, session.verbs));
  const failed = await runSteps(read, createCall(session, { parent: new Deadline(Infinity), folder }));
  if (failed) throw failed.error;
}

interface Options {
  routes?: Record<string, Route>;
  toolbar?: boolean;
  setup?: Partial<SessionSetup>;
  /** For the replay. */
  env?: Record<string, string>;
}

/** Opens `page`, and records from there. */
export async function startRecording(page: Route, { routes, toolbar = false, setup, env = {} }: Options = {}) {
  const site = await serve({ "/": page, ...routes });
  const folder = project({ "files/note.txt": "hello" });
  const newSession = () => createSession({ outputFolder: folder, baseUrl: site.origin, ...setup }, { browsers });
  const [session, file] = [newSession(), path.join(folder, "playbooks/a.yaml")];
  const output = new RecordedFile(file, { append: false });
  const [versions, picked, lost] = [[] as string[], [] as string[], [] as string[]];
  await (await session.browser()).page(new Deadline(Infinity));
  const recorder = await Recorder.start(session, {
    toolbar,
    onLost: (error) => lost.push(error.message),
    onPick: (target) => picked.push(target),
    onChange(recorded) {
      versions.push(JSON.stringify(recorded));
      output.write(recorded);
    },
  });
  await recorder.perform({ navigate: "/" });

  /** The steps after the first, once a replay of the file has shown the pages all that the person did. */
  async function finish() {
    const { steps } = await recorder.stop();
    await session.close();
    expect(lost, "what the recorder said that it lost").toEqual([]);
    const [seen, fresh] = [site.seen.splice(0), newSession()];
    const policy = { ...ALLOW_ALL, readEnv: (name: string) => env[name] };
    const { playbooks, errors } = await loadPlaybookFile(file, { ...fresh.settings, verbs: fresh.verbs, policy });
    expect(errors).toEqual([]);
    const replay = await runPlaybook(playbooks[0]!, fresh, { parent: new Deadline(Infinity), policy });
    await fresh.close();
    const text = steps
      .slice(1)
      .map((step) => stepText(step))
      .join("")
      .replaceAll(folder, "FOLDER");
    expect(replay.steps.find(({ ok }) => !ok)?.error, text).toBeUndefined();
    expect(site.seen, text).toEqual(seen);
    return { text: text.trimEnd(), seen };
  }
  return {
    session,
    recorder,
    site,
    file,
    versions,
    picked,
    lost,
    finish,
    act: (steps: string) => act(session, steps, folder),
  };
}

export async function record(page: Route, steps: string, options?: Options) {
  const recording = await startRecording(page, options);
  await recording.act(steps);
  return { ...recording, ...(await recording.finish()) };
}
