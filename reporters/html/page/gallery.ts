import { pictureAt } from "./data.ts";
import { button, el, type Child } from "./elements.ts";

export interface Picture {
  path: string;
  caption: string;
  failed?: boolean;
}

function image({ path, caption }: Picture): HTMLElement {
  const missing = el("span", "missing", `Not in this report: ${path}`);
  const src = pictureAt(path);
  if (!src) return missing;
  const element = el("img", { loading: "lazy", alt: caption, src });
  element.addEventListener("error", () => element.replaceWith(missing));
  return element;
}

/** Each picture takes the place of the last, so flipping between two shows what moved. */
function openViewer(pictures: Picture[], first: number): void {
  let shown = first;
  const title = el("h2", { "aria-live": "polite" });
  const stage = el("div", { class: "stage", tabindex: "0", role: "group", "aria-label": "Picture" });
  function move(by: number): void {
    shown = (shown + by + pictures.length) % pictures.length;
    const picture = pictures[shown];
    if (!picture) return;
    title.textContent = `${picture.caption}${pictures.length > 1 ? ` (${shown + 1} of ${pictures.length})` : ""}`;
    stage.replaceChildren(image(picture));
  }
  const arrows = pictures.length > 1 ? [button("", "Previous", () => move(-1)), button("", "Next", () => move(1))] : [];
  const close = button({ autofocus: "" }, "Close", () => viewer.close());
  const viewer = el(
    "dialog",
    { "aria-label": "Picture viewer", closedby: "any" },
    el("div", "bar", title, arrows, close),
    stage,
  );
  viewer.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") move(key === "ArrowLeft" ? -1 : 1);
  });
  viewer.addEventListener("close", () => viewer.remove());
  move(0);
  document.body.append(viewer);
  viewer.showModal();
}

/** Thumbnails that open in the viewer. */
export function gallery(className: string, pictures: Picture[]): Child {
  const thumbnails = pictures.map((picture, index) => {
    const attributes = {
      class: `thumbnail${picture.failed ? " failed" : ""}`,
      "aria-label": `${picture.caption}: enlarge`,
    };
    const content = [image({ ...picture, caption: "" }), el("span", "caption", picture.caption)];
    return button(attributes, content, () => openViewer(pictures, index));
  });
  return pictures.length > 0 && el("div", `gallery ${className}`, thumbnails);
}
