// Runs in the page's own world, and replaces its clock with one that stands still until it is advanced, or runs.

interface Timer {
  due: number;
  every: number | undefined;
  run: () => void;
}

/** Timers set by timers wait at least this long, as in a browser, so that a chain of them cannot hold the clock. */
const NESTED_DELAY_MS = 4;
const UNCLAMPED_NESTING = 5;
/** Far above the browser's own timer ids, which stay valid. */
const FIRST_ID = 1e9;

function install(): { set(time: number, since?: number): void; advance(ms: number): Promise<void> } {
  const real = {
    Date,
    setTimeout: setTimeout.bind(window),
    clearTimeout: clearTimeout.bind(window),
    now: Date.now,
    ticks: performance.now.bind(performance),
    performanceNow: performance.now(),
    Channel: MessageChannel,
  };
  const timers = new Map<number, Timer & { nesting: number }>();
  let wallStart = Date.now();
  let elapsed = 0;
  let lastId = FIRST_ID;
  let nesting = 0;
  let running = Promise.resolve();
  /** While the clock runs, the real ticks at which `elapsed` was last brought up to date. */
  let ticked: number | undefined;
  let alarm: number | undefined;
  const current = (): number => elapsed + (ticked === undefined ? 0 : real.ticks() - ticked);
  const now = (): number => Math.round(wallStart + current());

  /** A running clock wakes itself for its next timer. */
  function setAlarm(): void {
    real.clearTimeout(alarm);
    const due = ticked === undefined ? undefined : earliest(Infinity)?.[1].due;
    if (due !== undefined)
      alarm = real.setTimeout(() => void advance(0), Math.min(Math.ceil(due - current()), 2 ** 30));
  }

  /** With `since`, a real time, the clock showed `time` then and has been running since. */
  function set(time: number, since?: number): void {
    elapsed = current();
    ticked = since === undefined ? undefined : real.ticks();
    wallStart = time + (since === undefined ? 0 : real.now() - since) - elapsed;
    setAlarm();
  }

  /** A task boundary, so that promises settle between timers. Unlike a timer it is not slowed down. */
  const channel = new real.Channel();
  const nextTask = (): Promise<unknown> =>
    new Promise((resolve) => {
      channel.port1.onmessage = resolve;
      channel.port2.postMessage(null);
    });

  function earliest(until: number): [number, Timer & { nesting: number }] | undefined {
    let first: [number, Timer & { nesting: number }] | undefined;
    for (const entry of timers) if (entry[1].due <= until && entry[1].due < (first?.[1].due ?? Infinity)) first = entry;
    return first;
  }

  async function runFor(ms: number): Promise<void> {
    elapsed = current();
    if (ticked !== undefined) ticked = real.ticks();
    const until = elapsed + ms;
    for (let next = earliest(until); next; next = earliest(until)) {
      const [id, timer] = next;
      elapsed = Math.max(elapsed, timer.due);
      if (timer.every === undefined) timers.delete(id);
      else timer.due += Math.max(timer.every, NESTED_DELAY_MS);
      nesting = timer.nesting;
      try {
        timer.run();
      } catch (error) {
        reportError(error);
      }
      await nextTask();
      nesting = 0;
    }
    elapsed = Math.max(elapsed, until);
    setAlarm();
  }

  const advance = (ms: number): Promise<void> => (running = running.then(() => runFor(ms)));

  const schedule =
    (repeats: boolean) =>
    (handler: TimerHandler, timeout?: number, ...args: unknown[]): number => {
      const wait = Math.max(Math.trunc(Number(timeout)) || 0, nesting >= UNCLAMPED_NESTING ? NESTED_DELAY_MS : 0);
      const run = (): unknown =>
        typeof handler === "function" ? Reflect.apply(handler, window, args) : real.setTimeout(handler);
      timers.set(++lastId, { due: current() + wait, every: repeats ? wait : undefined, run, nesting: nesting + 1 });
      // A timer of no length is due already: pages use it to mean "next".
      if (wait === 0) real.setTimeout(() => void advance(0));
      else setAlarm();
      return lastId;
    };
  const cancel = (id?: number): void => {
    if (!timers.delete(Number(id))) real.clearTimeout(id);
  };

  const FakeDate = new Proxy(Date, {
    apply: () => new real.Date(now()).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget) as object,
  });
  Date.now = now;
  Date.prototype.constructor = FakeDate;
  performance.now = () => real.performanceNow + current();
  Object.assign(window, {
    Date: FakeDate,
    setTimeout: schedule(false),
    setInterval: schedule(true),
    clearTimeout: cancel,
    clearInterval: cancel,
  });
  defaultFormatsTo(now);

  return { set, advance };
}

/** `Intl.DateTimeFormat` reads the system's clock when it is given no date. */
function defaultFormatsTo(now: () => number): void {
  const { prototype } = Intl.DateTimeFormat;
  const own = Object.getOwnPropertyDescriptors(prototype);
  Object.defineProperties(prototype, {
    format: {
      get(this: Intl.DateTimeFormat) {
        const format = own.format.get?.call(this);
        return (date: Date | number = now()) => format?.(date);
      },
    },
    formatToParts: {
      value(this: Intl.DateTimeFormat, date: Date | number = now()) {
        return own.formatToParts.value?.call(this, date);
      },
    },
  });
}

const KEY = Symbol.for("snapref.clock");
if (!Object.hasOwn(globalThis, KEY)) Object.defineProperty(globalThis, KEY, { value: install() });

export {};
