import { isMap, jsonIn, mapEntries, quote, SnaprefError } from "../../../base/index.ts";
import { type WholeAnswer, headerProblem, isRedirect, lowerCased, type Mock } from "../../../browser/index.ts";
import { defineVerb } from "../../step/verb.ts";
import { HEADERS, MATCH, METHOD, oneOf, URL_GLOB } from "../common-fields.ts";
import { content, fileContent } from "./content.ts";

const OWN_ANSWER = ["json", "body", "file", "abort"];

/** Maps are joined key by key, and a map whose keys are positions changes those items of a list. Anything else replaces. */
function patched(value: unknown, patch: unknown): unknown {
  if (!isMap(patch)) return patch;
  const places = Object.keys(patch);
  if (Array.isArray(value) && places.length > 0 && places.every((place) => /^\d+$/.test(place))) {
    const missing = places.find((place) => !(place in value));
    if (missing !== undefined) throw new SnaprefError("product", `its list has no item ${missing} to patch`);
    return value.map((item: unknown, index) => (index in patch ? patched(item, patch[index]) : item));
  }
  const map = isMap(value) ? value : {};
  return { ...map, ...mapEntries(patch, (part, key) => patched(map[key], part)) };
}

function changed(
  answer: WholeAnswer,
  { patch, status, headers }: Partial<WholeAnswer> & { patch?: unknown },
): WholeAnswer | undefined {
  if (isRedirect(answer)) return undefined;
  const head = { status: status ?? answer.status, headers: { ...answer.headers, ...headers } };
  if (patch === undefined) return { ...head, body: answer.body };
  const json = jsonIn(new TextDecoder().decode(answer.body));
  if (json === undefined) throw new SnaprefError("product", `it has status ${answer.status} and is not JSON`);
  if (Array.isArray(json) && isMap(patch) && !Object.keys(patch).every((place) => /^\d+$/.test(place)))
    throw new SnaprefError("product", "it is a list, so the patch must name its items by position, as in { 0: … }");
  return { ...head, body: Buffer.from(JSON.stringify(patched(json, patch))) };
}

function mockProblem(fields: Readonly<Record<string, unknown>>): string | undefined {
  const given = (names: string[]): string | undefined => names.find((name) => name in fields && fields[name] !== false);
  const withHar = "har" in fields && given([...OWN_ANSWER, "status", "headers", "pass", "patch"]);
  if (withHar) return `a mock with har answers from that file, so it cannot have ${withHar}`;
  const withPass = fields.pass === true && given(OWN_ANSWER);
  if (withPass)
    return `with pass: true the server answers, so the mock cannot have ${withPass}: patch changes its JSON`;
  if ("patch" in fields && !fields.pass) return "patch changes the server's own answer, so it needs pass: true";
  if (typeof fields.match === "string" && !fields.match.includes("${"))
    return "match is a part of the JSON body, written as a map such as { operationName: Basket }";
  return oneOf("mock", ["json", "body", "file"], false)(fields);
}

export const mock = defineVerb({
  name: "mock",
  needs: {
    ability: "changedAnswers",
    when: (fields) => String(fields.pass) === "true" && ["patch", "status", "headers"].some((key) => key in fields),
  },
  summary: "Answer the page's requests to a URL in the server's place.",
  hasValue: false,
  notes:
    "The newest mock wins, in every tab, frame and worker. One that never matched is reported as a warning. A glob that starts with `/` is a path on any origin. See [The network](../guide/network.md#mocks).",
  fields: {
    url: URL_GLOB,
    method: { ...METHOD, description: "Only this method." },
    status: { type: "integer", minimum: 200, maximum: 599, description: "200 by default." },
    headers: HEADERS,
    json: { description: "A body to send as JSON." },
    body: { type: "string", description: "A body to send as it is." },
    file: { type: "string", kind: "input-path", description: "A file to send as the body." },
    delay: { kind: "duration", description: "How long to hold the answer back." },
    abort: { type: "boolean", description: "Fail as a network error does." },
    times: { type: "integer", minimum: 1, description: "Answer only this many requests." },
    match: MATCH,
    pass: {
      type: "boolean",
      description: "Let the server answer. `delay`, `patch`, `status` and `headers` still apply.",
    },
    patch: { description: "With `pass`, what to change in the server's JSON." },
    har: {
      type: "string",
      kind: "input-path",
      description: "A HAR file to answer from. `--update-baselines` records it.",
    },
  },
  required: ["url"],
  validate: mockProblem,
  warning: (fields) =>
    "delay" in fields &&
    !["status", "headers", "json", "body", "file", "abort", "pass", "har"].some((key) => key in fields)
      ? "a mock with only a delay answers with an empty 200, and the server is never asked: give it a json, body, file or status, or add pass: true"
      : undefined,
  effect: "network",
  examples: [
    '- mock: "**/stock.json"\n  json: { tea: 0 }\n- click: button "Check stock"\n- wait_text: 0 in stock',
    '- mock: "**/stock.json"\n  pass: true\n  patch: { tea: 3 }\n- click: button "Check stock"\n- wait_text: 3 in stock',
  ],
  async run({ url, method, match, times, delay, status, headers, file, abort, pass, patch, har, ...given }, context) {
    const { interceptor } = await context.browser();
    const add = async (how: Partial<Mock>): Promise<void> => {
      await interceptor.add({ url, method, match, times, delayMs: delay, ...how });
    };
    if (har !== undefined) return add(await (await import("./har.ts")).harMock(har, context));
    const { body, headers: implied } =
      file === undefined
        ? content(given, /^\s*</.test(given.body ?? "") ? "text/html" : "text/plain")
        : await fileContent(file);
    const all = { ...implied, ...lowerCased(headers) };
    const problem = headerProblem(all);
    if (problem) throw new SnaprefError("usage", problem);
    if (!pass) return add({ status, headers: all, body, abort });
    const changes = [patch, status, headers].some((field) => field !== undefined);
    return add({ pass, change: changes ? (answer) => changed(answer, { patch, status, headers: all }) : undefined });
  },
});

export const unmock = defineVerb({
  name: "unmock",
  summary: "End the mocks for a URL, or all of them.",
  hasValue: false,
  fields: {
    url: { ...URL_GLOB, description: "The glob exactly as the mock has it. By default, every mock ends." },
    method: { ...METHOD, description: "Only the mocks for this method." },
  },
  effect: "network",
  examples: [
    '- mock: "**/stock.json"\n  json: { tea: 0 }\n- click: button "Check stock"\n- wait_text: 0 in stock\n- unmock: "**/stock.json"\n- click: button "Check stock"\n- wait_text: 12 in stock',
  ],
  async run({ url, method }, context) {
    const { interceptor } = await context.browser();
    const isMeant = (each: Mock): boolean =>
      (url ?? each.url) === each.url && (method ?? each.method)?.toUpperCase() === each.method?.toUpperCase();
    const meant = interceptor.mocks.filter(isMeant);
    if (meant.length === 0 && (url ?? method) !== undefined) {
      throw new SnaprefError("usage", `there is no mock for ${quote([method, url].filter(Boolean).join(" "))}`, {
        candidates: interceptor.mocks.map((each) => interceptor.describe(each)),
        hint: "write the glob exactly as the mock has it, or leave it out to end every mock",
      });
    }
    await interceptor.remove(meant);
  },
});

export const offline = defineVerb({
  name: "offline",
  summary: "Cut the browser off from the network, or connect it again.",
  hasValue: false,
  fields: { enabled: { type: "boolean", description: "False to connect again." } },
  effect: "environment",
  examples: ['- offline: true\n- click: button "Check stock"\n- wait_text: No connection'],
  run: async ({ enabled = true }, context) => (await context.browser()).interceptor.setOffline(enabled),
});
