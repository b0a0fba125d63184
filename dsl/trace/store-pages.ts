// Turns the recorded states of tabs into a trace's contents: masked, with their assets, and with each large branch once.
import { REDACTED, withoutUnset } from "../../base/index.ts";
import type {
  DocumentPart,
  DocumentState,
  ElementPart,
  PageState,
  Part,
  RecordedParts,
  RootPart,
  SheetPart,
} from "../../browser/index.ts";
import type { Assets } from "./assets.ts";
import type { Contents } from "./contents.ts";
import type { ContentId, StoredElement, StoredNode, StoredPage, StoredRoot, StoredSheet } from "./format.ts";
import { namesSecret, type TraceSecrets } from "./secrets.ts";
import { SplitSecrets } from "./split-secrets.ts";

/** A branch whose JSON is longer gets a content of its own, which other states of the page can share. */
const LARGE_BRANCH = 1000;

const attributeOf = ({ attributes }: ElementPart, wanted: string): string | undefined =>
  attributes.find(([name]) => name === wanted)?.[1];

/** Whether an attribute is secret by its place, as a password's `value` or the `content` of a CSRF token's `<meta>`. */
function isSecretAttribute(element: ElementPart, name: string): boolean {
  if (name === "value" && element.secret) return true;
  const isHidden = name === "value" ? attributeOf(element, "type") === "hidden" : name === "content";
  return isHidden && namesSecret(attributeOf(element, "name") ?? attributeOf(element, "id") ?? "");
}

/** The secrets that a document's fields and attributes hold, which may show elsewhere too. */
export function learnFromParts({ all }: RecordedParts, secrets: TraceSecrets): void {
  for (const part of all) {
    if (typeof part === "string" || !("tag" in part)) continue;
    if (part.secret && part.value) secrets.learn(part.value);
    for (const [name, value] of part.attributes)
      if (isSecretAttribute(part, name) || (name.startsWith("data-") && namesSecret(name)))
        secrets.learnIfRandom(value);
  }
}

interface Helpers {
  contents: Contents;
  secrets: TraceSecrets;
  assets: Assets;
}

/** The document that is being stored. */
interface Scope {
  parts: RecordedParts;
  base: string;
  time: number;
}

export class PageStore {
  readonly #helpers: Helpers;
  readonly #split: SplitSecrets;
  readonly #targets: Set<string>;
  readonly #nodes = new Map<Part, StoredNode>();
  readonly #styles = new Map<string, ContentId>();
  /** The browser's ids of frames, and their numbers here. */
  readonly #frames = new Map<string, string>();

  /** `targets` are the keys of the elements that steps name. */
  constructor(states: PageState[], targets: Set<string>, helpers: Helpers) {
    const kept = states.flatMap(({ documents }) => documents).filter(({ parts }) => !parts.isDropped);
    const distinct = new Map(kept.map((document) => [document.parts.all[document.root], document]));
    this.#split = new SplitSecrets([...distinct.values()], helpers.secrets);
    this.#targets = targets;
    this.#helpers = helpers;
  }

  store({ documents, time }: PageState): ContentId {
    const kept = documents[0]?.parts.isDropped ? [] : documents.filter(({ parts }) => !parts.isDropped);
    const page: StoredPage = { documents: kept.map((document) => this.#document(document, time)) };
    return this.#helpers.contents.text(JSON.stringify(page));
  }

  #document({ parts, root, frameId }: DocumentState, time: number): StoredPage["documents"][number] {
    const part = parts.all[root] as DocumentPart;
    const { base, media, quirks } = part;
    return {
      frame: this.#frame(frameId),
      media,
      quirks: quirks || undefined,
      ...this.#root(part, { parts, base, time }),
    };
  }

  #frame(id: string): string {
    if (!this.#frames.has(id)) this.#frames.set(id, String(this.#frames.size));
    return this.#frames.get(id) ?? "";
  }

  #root(root: RootPart, scope: Scope): StoredRoot {
    return { children: this.#children(root, scope), sheets: root.sheets.map((sheet) => this.#sheet(sheet, scope)) };
  }

  #sheet({ url, inline, media, rules, lossy, source }: SheetPart, { parts, time }: Scope): StoredSheet {
    const { assets, secrets } = this.#helpers;
    const own = (id: number): ContentId => this.#style(assets.css(parts.all[id] as string, url, time));
    const loaded = !inline && (lossy || !rules) ? assets.sheet(url, time) : undefined;
    const whole = source === undefined ? (loaded === undefined ? undefined : this.#style(loaded)) : own(source);
    const stored = rules ? { rules: rules.map(own), source: whole } : { rules: whole === undefined ? [] : [whole] };
    return { media: media && secrets.text(media), ...stored };
  }

  #style(css: string): ContentId {
    const { contents, secrets } = this.#helpers;
    const id = this.#styles.get(css) ?? contents.text(secrets.text(css));
    this.#styles.set(css, id);
    return id;
  }

  #children(owner: RootPart | ElementPart, scope: Scope): StoredNode[] | undefined {
    const children = owner.children.map((child, place) =>
      typeof child === "string"
        ? this.#helpers.secrets.text(child, this.#split.at(owner, place))
        : this.#node(scope.parts.all[child] as ElementPart, scope),
    );
    return children.length > 0 ? children : undefined;
  }

  #node(part: ElementPart, scope: Scope): StoredNode {
    const known = this.#nodes.get(part);
    if (known !== undefined) return known;
    const element = this.#element(part, scope);
    const json = JSON.stringify(element);
    const node = json.length > LARGE_BRANCH ? this.#helpers.contents.text(json) : element;
    this.#nodes.set(part, node);
    return node;
  }

  #element(part: ElementPart, scope: Scope): StoredElement {
    const { secrets, assets } = this.#helpers;
    const { tag, namespace, node, shadow, secret, value, files, frame, animated, attributes } = part;
    const { checked, mixed, selected, scroll, is, layer, size } = part;
    const key = `${scope.parts.worldId}/${node}`;
    const masked = value && (secret ? "•".repeat(value.length) : secrets.text(value, this.#split.at(part, "value")));
    return withoutUnset({
      tag: secrets.spans(tag).length > 0 ? "span" : tag,
      namespace: namespace && secrets.text(namespace),
      id: this.#targets.has(key) ? key : undefined,
      attributes: attributes.length > 0 ? this.#attributes(part, scope) : undefined,
      children: secret ? undefined : this.#children(part, scope),
      shadow: shadow === undefined ? undefined : this.#root(scope.parts.all[shadow] as RootPart, scope),
      picture: this.#picture(part, scope),
      value: masked,
      files: files?.map((name) => secrets.text(name)),
      frame: frame && this.#frame(frame),
      animated: animated && secrets.text(assets.css(animated, scope.base, scope.time)),
      checked,
      mixed,
      selected,
      scroll,
      is,
      layer,
      size,
    }) as StoredElement;
  }

  #attributes(part: ElementPart, { base, time }: Scope): [string, string][] {
    const { secrets, assets } = this.#helpers;
    // What a picture shows is stored beside its attributes.
    const isStoredElsewhere = (name: string, value: string): boolean => name === "src" && value.startsWith("data:");
    return part.attributes
      .filter(([name]) => secrets.spans(name).length === 0)
      .map(([name, value]) => {
        if (isSecretAttribute(part, name)) return [name, value && REDACTED];
        if (isStoredElsewhere(name, value)) return [name, "data:"];
        const text = name === "style" ? assets.css(value, base, time) : value;
        return [name, secrets.text(text, this.#split.at(part, `@${name}`))];
      });
  }

  #picture(part: ElementPart, { parts, base, time }: Scope): ContentId | undefined {
    const { contents, assets } = this.#helpers;
    if (part.pixels !== undefined) return contents.text(parts.all[part.pixels] as string);
    const linked = /^(image|use|feImage)$/.test(part.tag)
      ? (attributeOf(part, "href") ?? attributeOf(part, "xlink:href"))
      : undefined;
    const url = part.source ?? (linked && !linked.startsWith("#") ? URL.parse(linked, base)?.href : undefined);
    return url ? assets.dataUrl(url, time) : undefined;
  }
}
