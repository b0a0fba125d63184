import type { LookRequest, Part, PartId } from "../../trace/parts.ts";

/** The parts that Node has been given, and those that the present look adds. */
export class PartList {
  readonly name: string;
  isThorough = false;
  readonly gaps: Set<string> = new Set();
  #length = 0;
  #added: string[] = [];
  readonly #latest = new WeakMap<object, { json: string; id: PartId }>();
  readonly #texts = new Map<string, PartId>();

  constructor({ list }: LookRequest) {
    this.name = list;
  }

  add(part: Part): PartId {
    return this.#push(JSON.stringify(part));
  }

  /** As `add`, unless the part is the same as the last one of this owner. */
  update(owner: object, part: Part): PartId {
    const [json, latest] = [JSON.stringify(part), this.#latest.get(owner)];
    if (latest?.json === json) return latest.id;
    const id = this.#push(json);
    this.#latest.set(owner, { json, id });
    return id;
  }

  /** As `add`, unless the text is there already. */
  text(text: string): PartId {
    const id = this.#texts.get(text) ?? this.add(text);
    this.#texts.set(text, id);
    return id;
  }

  takeAdded(): string {
    return `[${this.#added.splice(0).join()}]`;
  }

  #push(json: string): PartId {
    this.#added.push(json);
    return this.#length++;
  }
}
