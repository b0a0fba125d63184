// What a named session takes from the project's config, where there is one.
import path from "node:path";
import { Deadline } from "../../base/time/deadline.ts";
import { SnaprefError } from "../../base/errors.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import { quote } from "../../base/text.ts";
import type { OriginRules } from "../../browser/network/origins.ts";
import { startProxy } from "../../browser/network/proxy.ts";
import type { StorageState } from "../../browser/model/options.ts";
import { suggestion } from "../../dsl/schema/mistake.ts";
import { createRegistry } from "../../dsl/step/registry.ts";
import { allowedOrigins, loadProject, type Project } from "../../project/config/project.ts";
import type { Lane } from "../../runner/pool/pool.ts";
import { addLoginSecrets, redactorFor } from "../../project/logins/secrets.ts";
import type { Surroundings } from "./hold.ts";
import { ensureFolder } from "../store/marked-folder.ts";
import type { OpenOptions } from "../client/open.ts";

interface Application {
  baseUrl: string | undefined;
  storage?: StorageState;
  close(): Promise<void>;
}

export async function surroundingsFor(order: OpenOptions & { name: string }): Promise<Surroundings> {
  const project = await loadProject({ config: order.config, baseUrl: order.baseUrl, runtime: order.runtime });
  const { vars, secrets, targets, ready, limits, emulate } = project;
  const verbs = createRegistry(project.verbs);
  const application =
    order.login === undefined ? await asItIs(project) : await signedIn(project, order.login, order.name);
  const { baseUrl, storage } = application;
  const redactor = new Redactor();
  if (storage) addLoginSecrets(redactor, storage);
  const rules = originRules(project, order.origins, project.baseUrl === undefined ? baseUrl : undefined);
  const proxy =
    rules &&
    (await startProxy(rules).catch(async (error: unknown) => {
      await application.close();
      throw error;
    }));
  const emulation = order.emulate?.device ? order.emulate : { ...emulate, ...order.emulate };
  return {
    verbs,
    vars,
    secrets,
    targets,
    ready,
    redactor,
    settings: { baseUrl, limits },
    context: { storage, emulate: emulation, ...proxy?.contextOptions },
    network: rules && proxy && { rules, launchArgs: proxy.launchArgs },
    close() {
      proxy?.close();
      return application.close();
    },
  };
}

/** A list that the opener gives wins over the config's, as flags do. */
function originRules(project: Project, given: OriginRules | undefined, ownUrl?: string): OriginRules | undefined {
  const allowOrigins = given?.allowOrigins?.length
    ? given.allowOrigins
    : allowedOrigins(project, ownUrl ? [ownUrl] : []);
  return allowOrigins ? { ...given, allowOrigins } : given;
}

/** Opening a browser runs no command and takes no fixed port. Only a folder on a free port is served. */
async function asItIs({ baseUrl, webServer: [first], vars, secrets = [] }: Project): Promise<Application> {
  const close = async (): Promise<void> => {};
  if (baseUrl !== undefined || !first) return { baseUrl, close };
  if ("url" in first) return { baseUrl: first.url, close };
  if (first.port) return { baseUrl: `http://127.0.0.1:${first.port}`, close };
  const { startWebServers } = await import("../../project/web-server/start.ts");
  const [server] = await startWebServers([first], new Deadline(Infinity), redactorFor([vars], secrets));
  return { baseUrl: server?.url, close: async () => server?.stop() };
}

/** Makes or reuses a login exactly as a run does. The application stays up for as long as the session. */
async function signedIn(project: Project, login: string, session: string): Promise<Application> {
  const known = Object.keys(project.logins ?? {});
  if (!known.includes(login)) {
    const hint = known.length > 0 ? suggestion(login, known) : "define it under logins in snapref.config.ts";
    throw new SnaprefError("usage", `the config has no login named ${quote(login)}`, { hint });
  }
  const [{ Stage }, { Pool }, { Logins }] = await Promise.all([
    import("../../runner/execute/test-bed.ts"),
    import("../../runner/pool/pool.ts"),
    import("../../project/logins/logins.ts"),
  ]);
  const [stage, stop] = [new Stage(project, new Pool()), new Deadline(Infinity)];
  try {
    await stage.startApplication(stop);
    const folder = path.join(ensureFolder("files", session), "login");
    const [lane] = stage.pool.slots(1) as [Lane];
    const made = await new Logins(stage).get(login, (playbook, extras) =>
      lane.run({ ...stage.job(playbook, folder, false), ...extras }, stop),
    );
    if ("error" in made) throw SnaprefError.fromData(made.error);
    return { baseUrl: stage.baseUrl, storage: made.state, close: () => stage.close() };
  } catch (error) {
    await stage.close();
    throw error;
  } finally {
    await stage.pool.close();
  }
}
