import { expect } from "vitest";
import { component, scenarios } from "../support/scenarios.ts";

const parcels = `<table>${["Oslo", "Lima", "Pune"].map((town) => `<tr><td>${town}<td><button onclick="saw('${town}')">Ship</button>`).join("")}</table>`;
const cards = ["Tea", "Jam"]
  .map((item) => `<div><b>${item}</b><div><button onclick="saw('${item}')">Add</button></div></div>`)
  .join("");

scenarios({
  "text is matched as shown and as written": {
    page: `<p style="text-transform:uppercase" onclick="saw('p')">Sale <b>now</b><i hidden>never</i></p><div onclick="saw('lines')">one<br>two</div>`,
    steps: `
      - click: text "SALE NOW"
      - click: text "Sale now"
      - click: text "one two"
      - {assert_text: p, equals: SALE NOW}
      - {text: div, capture: lines}
      - assert_hidden: text "never"`,
    seen: ["p", "p", "lines"],
    check: ({ receipt }) => expect(receipt.steps[5].captured).toEqual({ lines: "one\ntwo" }),
  },
  "a name is matched in either letter case of text-transform, and a label with its star": {
    page: `<button style="text-transform:uppercase" onclick="saw('b')">Pay</button><label>Town<span aria-hidden=true> *</span><input onfocus="saw('i')"></label>`,
    steps: `- click: button "PAY"\n- click: label "Town"\n- click: button "Pay"\n- click: label "Town *"`,
    seen: ["b", "i", "b", "i"],
  },
  "fields that ARIA has no role for are textboxes, and a table's row has a name": {
    page: `<input type=date aria-label=Day><div contenteditable aria-label=Body>x</div><table><tr><td>Tea<td>3</table>`,
    steps: `- assert_visible: textbox "Day"\n- assert_visible: textbox "Body"\n- assert_visible: row "Tea 3"`,
  },
  "an icon font's glyph need not be typed": {
    page: `<style>i::before{content:"\\f0c7"}</style><button onclick="saw('save')"><i></i> Save</button>`,
    steps: `- click: button "Save"`,
    seen: ["save"],
  },
  "a closed accordion hides its content, and a sizeless wrapper does not": {
    page: `<div style="height:0;overflow:hidden"><p>Folded</p><p style="position:fixed;top:50px">Escaped</p></div>
      <div role=dialog aria-label=Cart><div style="position:fixed;top:99px">Items</div></div><details><summary>More</summary>Fine print</details>`,
    steps: `
      - assert_hidden: text "Folded"
      - assert_visible: text "Escaped"
      - assert_visible: dialog "Cart"
      - {assert_text: details, equals: More}
      - click: text "More"
      - wait_text: Fine print`,
  },
  "CSS, XPath, labels and text reach into shadow roots": {
    page: `<x-card label=Town><span slot=title>Heading</span></x-card>${component("x-card", `<h2><slot name=title></slot></h2><div class=body><label>Town <input></label><button onclick="saw('inner')">Go</button></div>`)}`,
    steps: `
      - click: x-card .body > button
      - click: xpath "//button"
      - {fill: x-card, text: Oslo}
      - {assert_value: label "Town", equals: Oslo}
      - assert_visible: heading "Heading"
      - {assert_text: x-card, equals: Heading Town Go}
      - assert_visible: {text: Heading, within: h2}`,
    seen: ["inner", "inner"],
  },
  "within and nth span frames": {
    page: `<button onclick="saw('top')">Pay</button><section id=a><iframe src="$OTHER/pay?a"></iframe></section><section id=b><iframe src="/pay?b"></iframe></section>
      <iframe hidden src="/pay?hidden"></iframe><iframe srcdoc="<p>Inline</p>"></iframe><iframe sandbox srcdoc="<p>No scripts</p>"></iframe>`,
    routes: { "/pay": `<button onclick="saw(location.search)">Pay</button>` },
    steps: `
      - {assert_count: button "Pay", equals: 3}
      - click: {role: button, within: "#b"}
      - click: {role: button, nth: 1}
      - click: {role: button, within: {css: iframe, nth: 0}}
      - wait_text: Inline
      - click: text "No scripts"`,
    seen: ["?b", "?a", "?a"],
  },
  "a turned and zoomed frame is hit where it is drawn": {
    page: `<iframe src="$OTHER/keys" style="margin:120px;rotate:90deg;zoom:1.5;border:7px solid"></iframe>`,
    routes: { "/keys": [1, 2, 3, 4].map((n) => `<button onclick="saw(${n})">K${n}</button>`).join("") },
    steps: `- click: button "K4"\n- click: button "K1"`,
    seen: ["4", "1"],
  },
  "a frame that moves between processes is followed": {
    page: `<iframe src="/one"></iframe>`,
    routes: {
      "/one": `<a href="$OTHER/two">Out</a>`,
      "/two": ({ html, request }) => html(`<a href="${request.headers.referer}three">Home</a>`),
      "/three": `<button onclick="saw('home')">Done</button>`,
    },
    steps: `- click: link "Out"\n- click: link "Home"\n- click: button "Done"`,
    seen: ["home"],
  },
  "a written document is searched and guarded": {
    page: `<iframe id=f></iframe><script>f.contentDocument.write('<button onclick="parent.saw(1)">Written</button>'); f.contentDocument.close()</script>`,
    steps: `- click: button "Written"`,
    seen: ["1"],
  },
  "a modal's button wins over its inert twin": {
    page: `<button onclick="saw('behind')">Save</button><a href=#x>Behind</a><dialog id=d><button onclick="saw('modal')">Save</button></dialog><script>d.showModal()</script>`,
    steps: `
      - click: button "Save"
      - {snapshot: {}, pick: matched, equals: 1}
      - {click: link "Behind", timeout: 300ms}`,
    seen: ["modal"],
    fails: ["selector", "inert"],
  },
  "a hidden match is named as such": {
    page: `<button hidden>Save</button>`,
    steps: `- {click: button "Save", timeout: 200ms}`,
    fails: ["selector", "not visible"],
  },
  "another role with that name is offered": {
    page: `<a href=#s>Sign in</a>`,
    steps: `- {click: button "Sign in", timeout: 200ms}`,
    fails: ["selector", 'link "Sign in"'],
  },
  "a missing scope is blamed, not what is in it": {
    page: parcels,
    steps: `- {click: {role: button, within: {role: row, has_text: Rome}}, timeout: 200ms}`,
    fails: ["selector", 'row with text "Rome"', "Lima"],
  },
  "invalid CSS fails at once": {
    steps: `- {assert_hidden: "p >>> b", timeout: 60s}`,
    fails: ["usage", "not valid CSS"],
  },
  "an assertion on nothing is an assertion": {
    steps: `- {assert_text: h9, equals: x, timeout: 200ms}`,
    fails: ["assertion", "nothing matches h9"],
  },
  "a wait that is never met is a timeout": {
    page: "<p>Shipped</p>",
    steps: `- {wait_text: Shipping, timeout: 200ms}`,
    fails: ["timeout", "Shipped"],
  },

  "views of an unchanged page share refs, and find ends none": {
    page: parcels,
    steps: `
      - {snapshot: {max: 1}, capture: cut}
      - {snapshot: {include_hidden: true}, pick: revision, equals: "\${cut.revision}"}
      - {find: {role: button, nth: 2}, capture: last}
      - {snapshot: {format: text}, contains: "row \\"Pune Ship\\"\\n  button \\"Ship\\" [\${last}]"}
      - click: \${cut.elements.0.ref}
      - click: \${last}`,
    seen: ["Oslo", "Pune"],
  },
  "a ref in a recycled row is stale, with both texts": {
    page: parcels,
    steps: `
      - {find: {role: button, nth: 0}, capture: first}
      - eval: document.querySelector("td").textContent = "Rome"
      - click: \${first}`,
    seen: [],
    fails: ["selector", "stale snapshot ref", "Oslo", "Rome"],
  },
  "a twin in a card is bound to the card's text": {
    page: cards,
    steps: `
      - {snapshot: {}, pick: elements.0.ref, capture: first}
      - eval: document.querySelector("b").textContent = "Oil"
      - click: \${first}`,
    seen: [],
    fails: ["selector", "stale snapshot ref"],
  },
  "a link that shows on hover leaves its row's refs good": {
    page: `<style>a{display:none} li:hover a{display:inline}</style>${[1, 2].map((n) => `<li>Row ${n} <button onclick="saw(${n})">Star</button><a href=#e>Edit</a>`).join("")}`,
    steps: `- {snapshot: {}, pick: elements.1.ref, capture: star}\n- click: \${star}\n- click: \${star}`,
    seen: ["2", "2"],
  },
  "a removed ref is hidden, and takes no input": {
    page: `<button onclick="saw('x');this.remove()">Dismiss</button>`,
    steps: `- {find: button, capture: b}\n- click: \${b}\n- assert_hidden: \${b}\n- {click: "\${b}", timeout: 60s}`,
    seen: ["x"],
    fails: ["selector", "stale snapshot ref", "removed"],
  },
  "a snapshot lists what is clickable without a role": {
    page: `<div id=root><div id=tile>Tile</div><span style="cursor:pointer">Chip <b>x</b></span><p>Prose</p><button>Real</button></div>
      <script>for (const e of [root, tile]) e.addEventListener("click", () => {})</script>`,
    steps: `- {snapshot: {}, capture: seen}`,
    check: ({ receipt }) =>
      expect(receipt.steps[1].captured.seen.elements.map((e) => e.name)).toEqual(["Tile", "Chip x", "Real"]),
  },
  "a snapshot says where framed and shadow elements are": {
    page: `<iframe id=pay src="$OTHER/inner"></iframe><script>setTimeout(() => 0)</script>`,
    routes: { "/inner": `<x-pin></x-pin>${component("x-pin", "<input aria-label=Pin type=password value=4711>")}` },
    steps: `- {snapshot: {}, capture: seen}`,
    check({ receipt }) {
      const { seen } = receipt.steps[1].captured;
      expect(seen).toMatchObject({ frames: 1, cross_origin_frames: 1, shadow_roots: 1, ready_by: "immediate" });
      expect(seen.elements[0]).toMatchObject({
        role: "textbox",
        name: "Pin",
        value_redacted: true,
        context: [
          { kind: "frame", selector: "#pay" },
          { kind: "shadow", selector: "body > x-pin" },
        ],
      });
      expect(JSON.stringify(seen.elements[0].value)).toBeUndefined();
    },
  },
});
