import { isCi } from "../../base/index.ts";
const FRAME_MS = 100;
// Without wrapping, each line takes one row whatever its characters' widths, so the rows can be counted and erased.
const [WRAP_OFF, WRAP_ON] = ["\u001b[?7l", "\u001b[?7h"];

export function canShowLive(): boolean {
  return process.stdout.isTTY && !isCi() && process.env.TERM !== "dumb";
}

/** Keeps `render`'s lines at the foot of the terminal, below whatever else is printed. Returns how to stop. */
export function showLive(render: (frame: number) => string[]): () => void {
  const write = process.stdout.write.bind(process.stdout);
  let rows = 0;
  let frame = 0;
  let atLineStart = true;

  const erasure = (): string => (rows > 0 ? `\u001b[${rows}A\r\u001b[J` : "");
  function erase(): void {
    if (rows > 0) write(erasure());
    rows = 0;
  }
  function draw(): void {
    if (!atLineStart) return;
    const lines = render(frame).slice(-Math.max(1, (process.stdout.rows || 24) - 2));
    write(`${erasure()}${WRAP_OFF}${lines.join("\n")}\n${WRAP_ON}`);
    rows = lines.length;
  }

  const restores = [process.stdout, process.stderr].map((stream) => {
    const original = stream.write.bind(stream);
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      erase();
      const flushed: unknown = Reflect.apply(original, stream, [chunk, ...rest]);
      if (chunk.length > 0) atLineStart = chunk.at(-1) === "\n" || chunk.at(-1) === 0x0a;
      draw();
      return flushed === true;
    };
    return () => Reflect.deleteProperty(stream, "write");
  });
  const timer = setInterval(() => {
    frame += 1;
    draw();
  }, FRAME_MS).unref();

  return () => {
    clearInterval(timer);
    erase();
    for (const restore of restores) restore();
  };
}
