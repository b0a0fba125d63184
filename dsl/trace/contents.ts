import type { Content, ContentId } from "./format.ts";

/** A trace's `contents`, in which equal pieces are stored once. */
export class Contents {
  readonly all: Content[] = [];
  readonly #texts = new Map<string, ContentId>();
  readonly #others = new Map<string, ContentId>();

  add(content: Content): ContentId {
    const isPlain = !content.base64 && content.cut_from === undefined;
    const [ids, key] = isPlain ? [this.#texts, content.data] : [this.#others, JSON.stringify(content)];
    const id = ids.get(key) ?? this.all.push(content) - 1;
    ids.set(key, id);
    return id;
  }

  text(data: string): ContentId {
    return this.add({ data });
  }
}
