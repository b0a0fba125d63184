// The one place that mints refs, and the one that checks them.
import { randomBytes } from "node:crypto";
import { quote, SnaprefError, withoutIcons } from "../../base/index.ts";
import { isNotReady, type Identity, type NotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { type ElementHandle, keyOf } from "../model/world.ts";

interface Binding {
  element: ElementHandle;
  identity: Identity;
}

export function staleRef(ref: string, why: string, details: { expected?: string; actual?: string } = {}): SnaprefError {
  return new SnaprefError("selector", `stale snapshot ref ${ref}: ${why}`, {
    ...details,
    hint: "take a new snapshot and use a ref from it",
  });
}

class Revision {
  readonly id: string = `sr-${randomBytes(6).toString("hex")}`;
  /** What the snapshot that began it listed. */
  readonly listed: string | undefined;
  readonly refs = new Map<string, string>();
  readonly bindings = new Map<string, Binding>();
  #minted = 0;

  constructor(listed?: string) {
    this.listed = listed;
  }

  mint(element: ElementHandle): string {
    const ref = `${this.id}:e${++this.#minted}`;
    this.refs.set(keyOf(element), ref);
    return ref;
  }

  refOf(element: ElementHandle): string {
    return this.refs.get(keyOf(element)) ?? this.mint(element);
  }
}

/** A context's refs. Only those of the newest revision resolve. */
export class Refs {
  #revision = new Revision();
  #acted = false;

  get revision(): string {
    return this.#revision.id;
  }

  /** After this, the next snapshot begins a new revision. */
  noteAction(): void {
    this.#acted = true;
  }

  /** Ends every ref now. */
  endAll(): void {
    this.#revision = new Revision();
  }

  /** Takes in a snapshot's whole visible list, before any filter, so that every view of it numbers alike. */
  beginSnapshot(elements: Binding[]): void {
    const listed = elements
      .map(({ element, identity }) => `${keyOf(element)} ${identity.role} ${identity.name}`)
      .join("\n");
    if (!this.#acted && listed === this.#revision.listed) return;
    this.#revision = new Revision(listed);
    this.#acted = false;
    for (const binding of elements) this.#revision.bindings.set(this.#revision.mint(binding.element), binding);
  }

  /** The ref to show for an element of the snapshot just begun. From now on it stands for the element as shown. */
  shown(element: ElementHandle, identity: Identity): string {
    const ref = this.#revision.refOf(element);
    this.#revision.bindings.set(ref, { element, identity });
    return ref;
  }

  /** A ref for an element as it is now. One that the user holds for it from an earlier state stays as it is. */
  async found(element: ElementHandle): Promise<(Identity & { ref: string }) | NotReady> {
    const shown = this.#revision.bindings.get(this.#revision.refs.get(keyOf(element)) ?? "");
    const identity = await element.world.call("identify", element.node, shown?.identity.row ? true : "if-needed");
    if (isNotReady(identity)) return identity;
    let ref = this.#revision.refOf(element);
    const held = this.#revision.bindings.get(ref);
    if (held && differs(held.identity, identity)) ref = this.#revision.mint(element);
    if (!this.#revision.bindings.has(ref)) this.#revision.bindings.set(ref, { element, identity });
    return { ...identity, ref };
  }

  /** The ref under which a step acted on a durable target. It resolves only once a snapshot or `find` has shown it. */
  resolved(element: ElementHandle): string {
    return this.#revision.refOf(element);
  }

  /** What a ref was shown as, if it is of the newest revision. */
  identity(ref: string): Identity | undefined {
    return this.#revision.bindings.get(ref)?.identity;
  }

  /** The element of a ref, if its revision is the newest and its document is still in `page`. */
  element(ref: string, page: Page): ElementHandle {
    const binding = this.#revision.bindings.get(ref);
    if (!binding) {
      const known = ref.startsWith(`${this.revision}:`);
      throw staleRef(
        ref,
        known ? "the snapshot shows no such element" : "it is not from this session's newest snapshot",
      );
    }
    const { world } = binding.element;
    if (world.frame.page !== page) throw staleRef(ref, `${describe(binding.identity, page)} is in another tab`);
    if (!world.isCurrent)
      throw staleRef(ref, `the page that held ${describe(binding.identity, page)} has been left or reloaded`);
    return binding.element;
  }

  /** As `element`, and it must still be what the user was shown. */
  async unchanged(ref: string, page: Page): Promise<ElementHandle> {
    const element = this.element(ref, page);
    const { identity: old } = this.#revision.bindings.get(ref) as Binding;
    const now = await element.world.call("identify", element.node, old.row !== undefined);
    if (isNotReady(now)) throw staleRef(ref, `${describe(old, page)} ${now.notReady}`);
    if (differs(old, now)) throw staleRef(ref, `it was ${describe(old, page)}, and is now ${describe(now, page)}`);
    return element;
  }
}

function differs(old: Identity, now: Identity): boolean {
  // Either form of the row's text may change by itself: the shown one on hover, the whole one when a menu is added.
  const rowChanged = old.row !== undefined && old.row.shown !== now.row?.shown && old.row.whole !== now.row?.whole;
  return old.role !== now.role || old.name !== now.name || rowChanged;
}

function describe({ role, name, row }: Identity, { context }: Page): string {
  return `${role} ${quote(context.show(withoutIcons(name).trim()))}${row ? ` in ${quote(context.show(row.shown, 300))}` : ""}`;
}
