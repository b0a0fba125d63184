// Styles are built as objects and adopted, so that they need nothing of the report's own content security policy.
import { NAMESPACES, PSEUDO_CLASSES } from "../../browser/index.ts";
import { CONTENT_SCHEME, type StoredSheet, type Trace } from "../../dsl/index.ts";
import { ACTIVE_IN_SELECTOR, CONDITIONS, OWN_PREFIX } from "./attributes.ts";

const CONTENT_URL = new RegExp(`"${CONTENT_SCHEME}(\\d+)(#[\\w-]+)?"`, "g");
const CONDITION = new RegExp(`(?<![\\\\:]):(${PSEUDO_CLASSES.join("|")}|defined)(?![\\w-])`, "g");
const DEVICE_QUERY =
  /\(((?:any-)?(?:hover|pointer)|prefers-color-scheme|prefers-reduced-motion|scripting)(?:: ([\w-]+))?\)/g;

/**
 * The tests' browser shows no scroll bars, though a field's width allows for one. A frame without scripts gives every
 * video controls.
 */
const OWN_STYLES = `@namespace svg "${NAMESPACES.svg}";
@layer {
  :not(input, textarea) { scrollbar-width: none !important }
  * { scroll-behavior: auto !important; transition: none !important }
  :focus-visible { outline: none }
  [${CONDITIONS}~="focus-visible"] { outline: auto 1px -webkit-focus-ring-color }
  svg|*[${CONDITIONS}~="focus"] { outline: auto 5px -webkit-focus-ring-color }
  a[${CONDITIONS}~="focus-visible"] { outline-offset: 1px }
  video:not([controls])::-webkit-media-controls { display: none !important }
  noscript { display: none !important }
}`;

/** In a replay the pointer and the focus are the reader's, so the recorded conditions are attributes. */
function withRecordedConditions(selector: string): string {
  return selector
    .replace(ACTIVE_IN_SELECTOR, `${OWN_PREFIX}$&`)
    .replace(CONDITION, (_, name: string) =>
      name === "defined" ? `:not([${CONDITIONS}~="undefined"])` : `[${CONDITIONS}~="${name}"]`,
    );
}

const textOf = ({ cssRules }: CSSStyleSheet): string => [...cssRules].map((rule) => rule.cssText).join("\n");

/** The styles of one document. */
export class Styles {
  readonly #trace: Trace;
  readonly #view: typeof globalThis;
  readonly #media: string[];
  readonly #sheets = new Map<string, CSSStyleSheet>();
  readonly #own: CSSStyleSheet;

  constructor(trace: Trace, document: Document, media: string[]) {
    this.#trace = trace;
    this.#view = document.defaultView as typeof window;
    this.#media = media;
    this.#own = this.#parse(OWN_STYLES);
  }

  /** Puts the data URLs of pictures and fonts in. */
  withContents(css: string): string {
    return css.replace(CONTENT_URL, (_, id: string, fragment = "") =>
      JSON.stringify(`${this.#trace.contents[Number(id)]?.data ?? "data:,"}${fragment}`),
    );
  }

  adopt(root: Document | ShadowRoot, sheets: StoredSheet[] = []): void {
    root.adoptedStyleSheets = [this.#own, ...sheets.map((sheet) => this.#sheet(sheet))];
  }

  #sheet(stored: StoredSheet): CSSStyleSheet {
    const key = JSON.stringify(stored);
    const known = this.#sheets.get(key);
    if (known) return known;
    const read = (id: number): string => this.withContents(this.#trace.contents[id]?.data ?? "");
    let sheet = this.#parse(stored.rules.map(read).join("\n"));
    if (stored.source !== undefined) {
      // The source says more than the rules, but is right only if no script has changed them.
      const loaded = this.#parse(read(stored.source));
      if (textOf(this.#parse(textOf(loaded))) === textOf(sheet)) sheet = loaded;
    }
    sheet.media.mediaText = stored.media ?? "";
    this.#adapt(sheet);
    this.#sheets.set(key, sheet);
    return sheet;
  }

  #parse(css: string): CSSStyleSheet {
    const sheet = new this.#view.CSSStyleSheet();
    sheet.replaceSync(css);
    return sheet;
  }

  #adapt(rule: Partial<Pick<CSSStyleRule, "selectorText" | "cssRules"> & Pick<CSSMediaRule, "media">>): void {
    const { selectorText = "", media, cssRules = [] } = rule;
    const selector = withRecordedConditions(selectorText);
    if (selector !== selectorText) rule.selectorText = selector;
    if (media?.mediaText) media.mediaText = this.#withRecordedDevice(media.mediaText);
    for (const inner of cssRules) this.#adapt(inner as CSSStyleRule);
  }

  #withRecordedDevice(query: string): string {
    return query.replace(DEVICE_QUERY, (_, feature: string, value?: string) => {
      const holds = this.#media.some((answer) =>
        value ? answer === `${feature}: ${value}` : answer.startsWith(feature) && !/none|no-preference/.test(answer),
      );
      return holds ? "(min-width: 0px)" : "(max-width: 0px)";
    });
  }
}
