import { Deadline, type SnaprefError } from "../../base/index.ts";
import { describeQuery, followTargets, type Sighting, type TargetFollower } from "../../browser/index.ts";
import { type Call, checksAbsence, type Observer, type ReadyStep } from "../../dsl/index.ts";
import { type MemoryOrder, readMemory, writeMemory } from "./memory.ts";
import { comparable, keyOfTarget, recall, StepsSoFar, type StepTarget, targetsOfStep } from "./step-targets.ts";

const MOST_TARGETS = 1000;
/** A page that does not answer within this is not waited for. */
const LOOK_MS = 5000;

interface Followed extends StepTarget {
  seen?: Sighting | Promise<Sighting | undefined>;
}

/** Remembers what each target of a passing test found, and says what a target that finds nothing probably means. */
export class TargetMemory implements Observer {
  readonly #order: MemoryOrder;
  readonly #soFar = new StepsSoFar<Followed>();
  /** Of the step that is running. A verb of the config finds its elements through inner steps. */
  #follower: TargetFollower | undefined;

  constructor(order: MemoryOrder) {
    this.#order = order;
  }

  beforeStep(ready: ReadyStep, call: Call): void {
    this.#soFar.begin(ready, call);
    if (!call.inner) this.#follower = this.#follow(ready, call);
    if (this.#follower) followTargets(ready.deadline, this.#follower);
  }

  #follow(ready: ReadyStep, call: Call): TargetFollower | undefined {
    if (this.#soFar.targets.length >= MOST_TARGETS || checksAbsence(ready.verb, ready.fields, ready.step.matchers))
      return undefined;
    const targets: Followed[] = targetsOfStep(ready, call);
    if (targets.length === 0) return undefined;
    this.#soFar.targets.push(...targets);
    return (query, seen) => {
      const target =
        targets.find((each) => each.query === query) ??
        targets.find((each) => describeQuery(each.query) === describeQuery(query));
      if (target) target.seen = seen;
    };
  }

  async explainFailure(error: SnaprefError, ready: ReadyStep, call: Call): Promise<void> {
    const lost = this.#soFar.targets.find(({ index, seen }) => index === call.log.length && !seen);
    const page = call.session.contexts.get(ready.user)?.currentPage;
    if (!lost || !page || call.inner || call.parent.reason) return;
    const memory = readMemory(this.#order);
    const seen = recall(lost, this.#soFar.targets, memory, call);
    if (!seen) return;
    const { explainLoss, suggest } = await import("./matching/suggest.ts");
    const suggesting = Deadline.run(LOOK_MS, "the page", (deadline) =>
      suggest({ target: lost, seen, memory, entered: this.#soFar.entered, ready, call, page, deadline }),
    );
    explainLoss(error, await suggesting.catch(() => undefined));
  }

  async afterPlaybook(call: Call): Promise<void> {
    if (!call.log.ok) return;
    const answers = Promise.all(this.#soFar.targets.map(async ({ seen }) => seen));
    const sightings = await Deadline.run(LOOK_MS, "the page", () => answers).catch(() => undefined);
    if (!sightings) return;
    const remembered = this.#soFar.targets.flatMap((target, index) => {
      const seen = sightings[index];
      return seen ? { ...keyOfTarget(target, call), seen: comparable(seen, call) } : [];
    });
    writeMemory(this.#order, remembered);
  }
}
