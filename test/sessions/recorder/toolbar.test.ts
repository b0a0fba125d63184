import { expect, test } from "vitest";
import { Deadline } from "../../../base/time/deadline.ts";
import { locate } from "../../../browser/targets/locate.ts";
import type { Route } from "../../support/site.ts";
import { startRecording } from "./person.ts";

/** How far each button lies below the middle of the toolbar, which starts at the middle of the right edge. */
const BUTTONS = { grip: -90, pick: -42, visible: -10, text: 22, value: 54, undo: 95 };
const at = (x: number, y: number) => `{mouse: down, position: {x: ${x}, y: ${y}}}, mouse: up`;
const use = (button: keyof typeof BUTTONS, x = 1412) => at(x, 450 + BUTTONS[button]);
const on = (target: string) => `{mouse: down, target: '${target}'}, mouse: up`;

const strictPage: Route = ({ html }) =>
  html(
    `<h1>Tea</h1><label>Name <input id=field value=Ada autofocus></label><button id=order>Order</button>
    <dialog id=thanks><p role=status>Thank you</p></dialog>
    <script>
      order.onclick = () => thanks.showModal();
      document.body.style.boxSizing = "border-box";
      document.querySelector("h1").style.boxSizing = "inherit";
      const heard = [];
      onload = () => {
        new MutationObserver((records) => heard.push(...records.map((record) => record.attributeName ?? record.type)))
          .observe(document, { subtree: true, childList: true, attributes: true });
        for (const type of ["pointerdown", "mouseup", "click", "keydown", "focusout", "toggle"])
          addEventListener(type, () => heard.push(type), true);
      };
      const found = () => [heard.splice(0), document.querySelectorAll("body *, html > *").length, document.body.shadowRoot, document.activeElement.id,
        document.body.innerText.replace(/\\s/g, ""), getComputedStyle(document.querySelector("h1")).boxSizing];
    </script>`,
    200,
    { "content-security-policy": "default-src 'none'; script-src 'unsafe-inline'; require-trusted-types-for 'script'" },
  );

test("the toolbar picks, checks, takes back and moves, above a modal dialog too, and the page notices nothing", async () => {
  const { act, finish, picked, versions } = await startRecording(strictPage, { toolbar: true });
  await act(`[{assert_state: "#field", state: focused}, ${use("pick")}, ${on("#order")}]`);
  await expect.poll(() => picked).toEqual(['button "Order"']);
  await act(`[${use("value")}, ${on("#field")}, ${use("visible")}, press: Escape, ${use("text")}, ${on("h1")},
    ${use("visible")}, ${on("#order")}, ${use("undo")}]`);
  await expect.poll(() => versions.at(-2)).toContain("assert_visible");
  await act(`[{eval: found(), equals: [[], 9, null, field, TeaNameOrder, border-box]},
    {mouse: down, position: {x: 1412, y: 360}}, {mouse: move, position: {x: 300, y: 360}}, mouse: up,
    click: "#order", ${use("text", 300)}, ${on("p")}]`);
  expect((await finish()).text).toMatchInlineSnapshot(`
    "- assert_value: textbox "Name"
      equals: Ada
    - assert_text: h1
      equals: Tea
    - click: button "Order"
    - assert_text: status
      equals: Thank you"
  `);
});

test("the page gets its hovers again after the toolbar was let go of above a frame", async () => {
  const { act, finish } = await startRecording(
    `<button onmouseenter="saw('hovered')">Go</button><iframe style="position: fixed; left: 200px; top: 300px"></iframe>`,
    { toolbar: true },
  );
  await act(`[wait: button, {mouse: down, position: {x: 1412, y: 360}}, {mouse: move, position: {x: 300, y: 360}}, mouse: up,
    click: button]`);
  expect(await finish()).toEqual({ text: '- click: button "Go"', seen: ["hovered"] });
});

test("a program can check an element and run a step for the person, which gets a lasting target", async () => {
  const { recorder, session, act, finish } = await startRecording(
    `<label>Size <select onchange="saw(value)"><option>S<option>L</select></label><input type=password aria-label=Word value=x>
    <style>span { display: none } b:hover + span { display: inline }</style><b>Help</b><span id=tip>Ships in 2 days</span>`,
  );
  const [context, deadline] = [await session.browser(), new Deadline(Infinity)];
  const find = async (css: string) => (await locate(context.currentPage!, { css }, deadline)).elements[0]!;
  await recorder.perform({ select: "body > label > select", option: "L" });
  await recorder.check("value", await find("select"));
  await expect(recorder.check("value", await find("input"))).rejects.toThrow("holds a secret");
  await expect(recorder.perform({ select: "a[", option: "L" })).rejects.toThrow("not valid CSS");
  await act("[hover: b]");
  await recorder.check("text", await find("#tip"));
  expect((await finish()).text).toMatchInlineSnapshot(`
    "- select: combobox "Size"
      option: L
    - assert_value: label "Size"
      equals: L
    - hover: text "Help"
    - assert_text: '#tip'
      equals: Ships in 2 days"
  `);
});
