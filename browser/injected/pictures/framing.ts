// Draws a page in a browser window or a phone, on a backdrop. On a canvas, so that a page's title can only ever be text.
import type { DrawnFrame, FrameRequest, Screen, Theme } from "../../pictures/framing-api.ts";
import type { Rect } from "../../model/page-api.ts";

type Pen = CanvasRenderingContext2D;
type Colours = (typeof COLOURS)[Theme];

const FONT = 'Inter, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", "Noto Sans", Arial, sans-serif';
const COLOURS = {
  dark: {
    backdrop: ["#10162e", "#2b2160"],
    glow: "#4f7cff55",
    text: "#ffffff",
    faint: "#b9bfe0",
    bar: "#23263a",
    field: "#343850",
    edge: "#ffffff2e",
    shadow: "#00000099",
  },
  light: {
    backdrop: ["#dfe9ff", "#f6e5f3"],
    glow: "#ffffffaa",
    text: "#161a2e",
    faint: "#535a78",
    bar: "#eceef4",
    field: "#ffffff",
    edge: "#161a2e24",
    shadow: "#2a326055",
  },
} as const;
const WINDOW_BUTTONS = ["#ff5f57", "#febc2e", "#28c840"];
/** Narrower pages are shown in a phone. */
const WIDEST_PHONE = 500;
/** Narrower pictures are thumbnails, with no room for words or for the whole window. */
const WIDEST_THUMBNAIL = 400;

const rect = (x: number, y: number, w: number, h: number): Rect => ({
  x: Math.round(x),
  y: Math.round(y),
  w: Math.round(w),
  h: Math.round(h),
});

function trace(pen: Pen, { x, y, w, h }: Rect, radius: number | number[]): void {
  pen.beginPath();
  pen.roundRect(x, y, w, h, radius);
}

function fill(pen: Pen, box: Rect, radius: number, colour: string | CanvasGradient): void {
  trace(pen, box, radius);
  pen.fillStyle = colour;
  pen.fill();
}

/** One centred line, made smaller and then cut until it fits. */
function write(pen: Pen, text: string, at: Rect, weight: number, colour: string): void {
  const fits = (line: string): boolean => pen.measureText(line).width <= at.w;
  for (const share of [1, 0.9, 0.8]) {
    pen.font = `${weight} ${at.h * share}px ${FONT}`;
    if (fits(text)) break;
  }
  const letters = [...new Intl.Segmenter().segment(text.slice(0, 400))].map(({ segment }) => segment);
  let line = letters.join("");
  while (!fits(line) && letters.pop()) line = `${letters.join("").trimEnd()}…`;
  Object.assign(pen, { fillStyle: colour, textAlign: "center", textBaseline: "middle" });
  pen.fillText(line, at.x + at.w / 2, at.y + at.h / 2);
}

function drawBackdrop(pen: Pen, { width, height }: FrameRequest, { backdrop, glow }: Colours): void {
  const wash = pen.createLinearGradient(0, 0, width, height);
  backdrop.forEach((colour, index) => wash.addColorStop(index, colour));
  const light = pen.createRadialGradient(width * 0.3, 0, 0, width * 0.3, 0, width * 0.7);
  [glow, `${glow.slice(0, 7)}00`].forEach((colour, index) => light.addColorStop(index, colour));
  for (const paint of [wash, light]) fill(pen, rect(0, 0, width, height), 0, paint);
}

function drawBody(pen: Pen, body: Rect, radius: number, colour: string, { shadow, edge }: Colours): void {
  pen.save();
  Object.assign(pen, {
    shadowColor: shadow,
    shadowBlur: pen.canvas.height / 18,
    shadowOffsetY: pen.canvas.height / 60,
  });
  fill(pen, body, radius, colour);
  pen.restore();
  trace(pen, { x: body.x - 0.5, y: body.y - 0.5, w: body.w + 1, h: body.h + 1 }, radius + 0.5);
  pen.strokeStyle = edge;
  pen.stroke();
}

async function drawScreen(pen: Pen, { png }: Screen, at: Rect, radius: number | number[]): Promise<void> {
  const bytes = png === undefined ? undefined : Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
  const size = { resizeWidth: at.w, resizeHeight: at.h, resizeQuality: "high" } as const;
  const picture = bytes && (await createImageBitmap(new Blob([bytes]), size));
  pen.save();
  trace(pen, at, radius);
  pen.clip();
  if (picture) pen.drawImage(picture, at.x, at.y);
  else pen.clearRect(at.x, at.y, at.w, at.h);
  pen.restore();
}

async function drawWindow(pen: Pen, request: FrameRequest, at: Rect, bar: number, colours: Colours): Promise<void> {
  const [top, radius] = [at.y - bar, bar * 0.3];
  drawBody(pen, rect(at.x, top, at.w, at.h + bar), radius, colours.bar, colours);
  for (const [index, colour] of WINDOW_BUTTONS.entries())
    fill(pen, rect(at.x + bar * (0.45 + index * 0.5), top + bar * 0.35, bar * 0.3, bar * 0.3), bar, colour);
  if (request.width > WIDEST_THUMBNAIL && at.w > bar * 8) {
    const field = rect(at.x + at.w * 0.28, top + bar * 0.19, at.w * 0.44, bar * 0.62);
    fill(pen, field, bar * 0.18, colours.field);
    write(
      pen,
      request.address,
      rect(field.x + bar / 3, top + bar * 0.34, field.w - bar / 1.5, bar * 0.34),
      400,
      colours.faint,
    );
  }
  await drawScreen(pen, request.screen, at, [0, 0, radius, radius]);
}

/** `room` holds the phone's height, and the centre of its width. */
async function drawPhone(pen: Pen, screen: Screen, room: Rect, colours: Colours): Promise<Rect> {
  const bezel = Math.max(3, Math.round(room.h / 60));
  const height = room.h - 2 * bezel;
  const width = (height * screen.width) / screen.height;
  const at = rect(room.x + (room.w - width) / 2, room.y + bezel, width, height);
  drawBody(pen, rect(at.x - bezel, room.y, at.w + 2 * bezel, room.h), bezel * 3, "#0b0c12", colours);
  await drawScreen(pen, screen, at, bezel * 2);
  return at;
}

/** Returns the room that is left below. */
function drawWords(pen: Pen, { width, height, headline, caption }: FrameRequest, colours: Colours): Rect {
  const margin = height / 14;
  let top = margin;
  const lines = [
    [headline, height / 17, 700, colours.text],
    [caption, height / 32, 400, colours.faint],
  ] as const;
  for (const [text, size, weight, colour] of width > WIDEST_THUMBNAIL ? lines : []) {
    if (!text) continue;
    write(pen, text, rect(margin, top, width - 2 * margin, size), weight, colour);
    top += size + height / 48;
  }
  if (top > margin) top += height / 36;
  return rect(margin, top, width - 2 * margin, height - top - margin);
}

/** The whole page where it can be large; under words and in a thumbnail, a still runs off the picture's edge. */
function placeWindow({ width, height, screen, phone, headline, caption }: FrameRequest, room: Rect, bar: number): Rect {
  const shape = screen.width / screen.height;
  if (width <= WIDEST_THUMBNAIL) return rect(width / 8, height / 6 + bar, width * 2, (width * 2) / shape);
  const runsOff = screen.png !== undefined && Boolean(headline ?? caption);
  const most = room.w * (phone ? 0.82 : runsOff ? 0.88 : 1);
  const w = runsOff ? Math.min(most, screen.width) : Math.min(most, (room.h - bar) * shape);
  const spare = Math.max(0, room.h - bar - w / shape);
  return rect((width - w - (phone ? room.h * 0.3 : 0)) / 2, room.y + bar + spare / 2, w, w / shape);
}

async function draw(request: FrameRequest): Promise<DrawnFrame> {
  const { width, height, screen, phone } = request;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d") as Pen;
  const colours = COLOURS[request.theme];
  drawBackdrop(pen, request, colours);
  const room = drawWords(pen, request, colours);
  const bar = Math.max(22, Math.round(height / 20));
  let at = placeWindow(request, room, bar);
  if (screen.width <= WIDEST_PHONE && screen.height > screen.width) at = await drawPhone(pen, screen, room, colours);
  else {
    await drawWindow(pen, request, at, bar, colours);
    const beside = rect(at.x + at.w + room.h * 0.1, room.y + room.h * 0.14, 0, room.h * 0.9);
    if (phone && width > WIDEST_THUMBNAIL) await drawPhone(pen, phone, beside, colours);
  }
  return { png: canvas.toDataURL("image/png").replace(/^.*?,/, ""), screen: at };
}

Reflect.set(globalThis, "snaprefFraming", async (request: FrameRequest) => JSON.stringify(await draw(request)));
