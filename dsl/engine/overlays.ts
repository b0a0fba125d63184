// Gets banners and dialogs that come at any time out of an action's way.
import { type Deadline, SnaprefError, Unmet } from "../../base/index.ts";
import {
  beforeAiming,
  describeQuery,
  type ElementHandle,
  locate,
  type Page,
  pressing,
  type Query,
  retry,
  type Waited,
  withoutModifiers,
} from "../../browser/index.ts";
import { targetsOf } from "../checks/written-step.ts";
import type { Overlay, Step } from "../playbook/playbook.ts";
import type { OverlayRound } from "../results/result.ts";
import { parseTarget } from "../targets/parse.ts";
import type { Call } from "./call.ts";
import type { Outcome, ReadyStep } from "./observer.ts";
import { lookTimeout } from "./timeouts.ts";

/** For one action. An overlay that always comes back would hold it up for ever, because its clock stops meanwhile. */
const MOST_ROUNDS = 20;
const ANYTHING: Query = { css: "*", includeHidden: true };

/** For each tab, what its last action with a target acted on. Keys with no target go on from there. */
const lastAimedAt = new WeakMap<Page, ElementHandle[]>();

const isAmong = (all: ElementHandle[], { world, node }: ElementHandle): boolean =>
  all.some((other) => other.world === world && other.node === node);

interface Hooks {
  runSteps(steps: readonly Step[], call: Call, onOutcome: (outcome: Outcome) => void): Promise<Outcome | undefined>;
  onWaited(waited: Waited): void;
  /** The round is filled in as its steps end. */
  onRound(round: OverlayRound): void;
}

/** Watches for overlays on behalf of one action. */
export class OverlayWatch {
  readonly #ready: ReadyStep;
  readonly #call: Call;
  readonly #hooks: Hooks;
  #rounds = 0;

  constructor(ready: ReadyStep, call: Call, hooks: Hooks) {
    this.#ready = ready;
    this.#call = call;
    this.#hooks = hooks;
  }

  /** An action with a target looks for overlays each time that it looks for its element. Any other looks now. */
  async begin(): Promise<void> {
    const { verb, fields, user, deadline } = this.#ready;
    if (verb.clicks || targetsOf(verb, fields).length > 0) {
      return beforeAiming(deadline, (page, query, elements) => {
        lastAimedAt.set(page, elements);
        return this.#clear(page, elements, query);
      });
    }
    const context = this.#call.session.contexts.get(user);
    const page = context?.currentPage;
    if (!page || context.dialogs.current) return;
    while (await retry(page, deadline, "the page", () => this.#clear(page, lastAimedAt.get(page) ?? [])));
  }

  /** Runs the steps of the first overlay that is in the way, and says whether there was one. */
  async #clear(page: Page, aimedAt: ElementHandle[], aim?: Query): Promise<boolean> {
    const { deadline } = this.#ready;
    const { overlays = [], variables, policy } = this.#call;
    // In the middle of a drag the mouse is not free to close anything.
    if (page.driver.input.buttonsDown.length > 0) return false;
    for (const overlay of overlays) {
      const when = parseTarget(overlay.when, { substitution: variables.substitution(policy), live: false });
      policy.checkTarget?.(when);
      const { elements: shown } = await locate(page, { ...when, includeHidden: false }, deadline);
      if (shown.length === 0 || (await this.#aimsInside(page, shown, aimedAt, aim))) continue;
      const began = performance.now();
      // Keys with no target are meant for what has the focus now, and a click on the overlay would take that away.
      const focused = aim ? undefined : await pressing.focusedIn(page, deadline);
      await withoutModifiers(page, deadline, () => deadline.paused(() => this.#handle(page, overlay, when, shown)));
      if (focused) await pressing.refocus(focused, deadline);
      const duration = Math.round(performance.now() - began);
      this.#hooks.onWaited({ duration_ms: duration, for: [`the steps of the overlay ${describeQuery(when)}`] });
      return true;
    }
    return false;
  }

  async #aimsInside(page: Page, shown: ElementHandle[], aimedAt: ElementHandle[], aim?: Query): Promise<boolean> {
    const { verb, fields, deadline } = this.#ready;
    let candidates = aimedAt;
    // The element may be yet to come, in a part of the overlay that the target names.
    for (let scope = aim?.within; scope && candidates.length === 0; scope = scope.within)
      candidates = (await locate(page, scope, deadline)).elements;
    // Such as the place where a drag ends.
    for (const further of targetsOf(verb, fields).slice(1))
      candidates = [...candidates, ...(await locate(page, further, deadline)).elements];
    if (candidates.length === 0) return false;
    const { elements: inside } = await locate(page, ANYTHING, deadline, { scopes: shown });
    return candidates.some((element) => isAmong(shown, element) || isAmong(inside, element));
  }

  async #handle(page: Page, overlay: Overlay, when: Query, shown: ElementHandle[]): Promise<void> {
    const [call, name] = [this.#call, `the overlay ${describeQuery(when)}`];
    const { position } = overlay;
    if (++this.#rounds > MOST_ROUNDS)
      throw new SnaprefError("product", `${name} came back ${MOST_ROUNDS} times before this step`, { position });
    const own = { file: overlay.file, user: this.#ready.user, substitute: true, inner: true };
    const round: OverlayRound = { when: describeQuery(when), steps: [] };
    this.#hooks.onRound(round);
    const failed = await this.#hooks.runSteps(
      overlay.steps,
      { ...call, ...own, overlays: [], try: undefined },
      ({ notes, result }) => round.steps.push({ title: (notes ?? result).title, ok: result.ok }),
    );
    const hasGone = async (deadline: Deadline): Promise<boolean> => {
      const { elements } = await locate(page, { ...when, includeHidden: false }, deadline);
      return shown.some((element) => !isAmong(elements, element));
    };
    const deadline = call.parent.child(lookTimeout(call.settings), name);
    try {
      // It may have closed by itself, and taken with it what its steps were looking for.
      if (failed?.error && !(failed.error.errorClass === "selector" && (await hasGone(deadline)))) {
        const { errorClass, message, details } = failed.error;
        const place = { position: failed.step.position ?? position, trace: this.#trace() };
        throw new SnaprefError(errorClass, `a step of ${name} failed: ${message}`, { ...details, ...place });
      }
      const hint = "its steps must make it go away, and `when` must name nothing that stays";
      const stays = new Unmet(
        () =>
          new SnaprefError("product", `${name} still shows after its steps`, { hint, position, trace: this.#trace() }),
      );
      await retry(page, deadline, `${name} to go`, async () => (await hasGone(deadline)) || stays);
    } finally {
      deadline.dispose();
    }
  }

  /** The action that the overlay held up, and what led to it. */
  #trace(): Call["trace"] {
    const { position } = this.#ready.step;
    return [...(position ? [position] : []), ...(this.#call.trace ?? [])];
  }
}
