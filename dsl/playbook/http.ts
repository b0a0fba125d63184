// The `http` key, which a playbook, the config and the SDK share.
import { quote, SnaprefError } from "../../base/index.ts";
import { headerProblem, type HttpSettings, normalOrigins, readProxy } from "../../browser/index.ts";
import type { Call } from "../engine/call.ts";
import { coerce } from "../schema/coerce.ts";
import type { FieldSchema } from "../schema/fields.ts";
import { Mistake, within } from "../schema/mistake.ts";
import { validate } from "../schema/validate.ts";
import { holdsVariable, NO_SUBSTITUTION, type Substitution, variablesIn } from "../variables/substitution.ts";
import type { Playbook } from "./playbook.ts";

const TEXT = { type: "string" } as const;
const SECRET = { type: "string", kind: "secret" } as const;
/** The browser refuses a request that has one of these put in. */
const BROWSERS_OWN = /^(host|content-length|trailer|te|upgrade|keep-alive|transfer-encoding|connection|proxy-.*)$/i;

export const HTTP_FIELD = {
  type: "object",
  description: "Headers, credentials, certificates and a proxy, for pages and request steps.",
  properties: {
    headers: { type: "object", additionalProperties: TEXT, description: "Sent with every request to origins." },
    auth: {
      type: "object",
      properties: { username: TEXT, password: SECRET },
      required: ["username", "password"],
      description: "For the HTTP authentication of origins.",
    },
    origins: {
      type: "array",
      items: TEXT,
      description: "Who gets headers and auth. By default, the base URL's origin.",
    },
    ignore_https_errors: { type: "boolean", description: "Accept any certificate, such as a self-signed one." },
    proxy: {
      type: "object",
      orText: true,
      properties: { server: TEXT, username: TEXT, password: SECRET, bypass: { type: "array", items: TEXT } },
      required: ["server"],
      description: "An http, https, socks4 or socks5 URL, or a map with it as server.",
    },
  },
} as const satisfies FieldSchema;

/** What the schema cannot say. */
export function checkHttp(http: HttpSettings, { variablesPending = false } = {}): void {
  const { headers = {}, origins = [], proxy } = http;
  const isKnown = (value: unknown): boolean => !variablesPending || !holdsVariable(value);
  for (const [name, value] of Object.entries(headers).filter(([key]) => isKnown(key))) {
    const problem = headerProblem({ [name]: value });
    if (problem) throw new Mistake(["headers", name], problem);
    if (BROWSERS_OWN.test(name))
      throw new Mistake(["headers", name], `the header ${quote(name)} is set by the browser alone`, "remove it");
  }
  origins.forEach((origin, index) => isKnown(origin) && within(["origins", index], () => normalOrigins([origin])));
  if (proxy !== undefined && isKnown(proxy)) within(["proxy"], () => readProxy(proxy));
}

function filledIn(written: unknown, substitution: Substitution): HttpSettings {
  const http = coerce(HTTP_FIELD, written, substitution) as HttpSettings;
  validate(HTTP_FIELD, http, { owner: "http" });
  checkHttp(http);
  return http;
}

/** The `http` of the config or the SDK. */
export function readHttp(written: unknown): HttpSettings | undefined {
  if (written === undefined) return undefined;
  const variable = variablesIn(written).find((name) => name.startsWith("env."));
  if (variable)
    throw new SnaprefError("usage", `\${${variable}} is filled in only in a playbook`, {
      hint: `here, write process.${variable}`,
    });
  return filledIn(written, NO_SUBSTITUTION);
}

/** A playbook's own `http`, with its variables filled in. */
export function httpOf(
  { http }: Playbook,
  { variables, policy }: Pick<Call, "variables" | "policy">,
): HttpSettings | undefined {
  return http && filledIn(http, variables.substitution(policy));
}
