// Fields that many verbs share.

export const TARGET = {
  kind: "target",
  description: 'The element: a target such as `button "Save"`, or a ref.',
} as const;

const POINT = {
  type: "object",
  properties: { x: { type: "number" }, y: { type: "number" } },
  required: ["x", "y"],
} as const;

export const POSITION = { ...POINT, description: "Where on the element, in CSS pixels from its top left." } as const;

export const OFFSET = { type: "object", properties: POINT.properties, description: "How far, in CSS pixels." } as const;

export const BUTTON = { type: "string", enum: ["left", "middle", "right"], description: "The mouse button." } as const;

export const MODIFIERS = {
  type: "array",
  items: { type: "string" },
  description: "Keys to hold: Shift, Control, Alt, Meta, Mod.",
} as const;

export const FILES = {
  type: "array",
  items: { type: "string", kind: "input-path" },
  description: "A path, or a list of them.",
} as const;

export const URL_GLOB = { type: "string", description: "A URL glob: `**` is anything, `*` anything but `/`." } as const;

export const METHOD = { type: "string", description: "An HTTP method." } as const;

export const MATCH = {
  description: "Only requests whose JSON body holds this, such as `{operationName: Basket}`.",
} as const;

export const HEADERS = {
  type: "object",
  additionalProperties: { type: "string" },
  description: "HTTP headers.",
} as const;

export const STATUS = {
  type: "array",
  items: { type: "integer", minimum: 100, maximum: 599 },
  description: "The HTTP status to expect, or a list of them.",
} as const;

export const MASK = { type: "array", items: { kind: "target" }, description: "Targets to paint over." } as const;

/** For steps that wait on the network or on the page by their nature. */
export const LONG_TIMEOUT_MS = 30_000;

/** For `validate`: at most one of `names`, and with `needed` exactly one. */
export function oneOf(
  verb: string,
  names: string[],
  needed: boolean,
): (fields: Readonly<Record<string, unknown>>) => string | undefined {
  return (fields) => {
    const given = names.filter((name) => name in fields);
    if (given.length > 1) return `${verb} takes only one of ${given.join(" and ")}`;
    return needed && given.length === 0 ? `${verb} needs ${names.join(" or ")}` : undefined;
  };
}
