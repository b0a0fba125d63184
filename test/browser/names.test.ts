// Our roles and names against Chrome's own accessibility tree.
import { beforeAll, expect, test } from "vitest";
import { Deadline } from "../../base/time/deadline.ts";
import { collapseSpace } from "../../base/text.ts";
import { navigate } from "../../browser/model/navigation.ts";
import { locate } from "../../browser/targets/locate.ts";
import { startBrowser } from "../support/browser.ts";
import { component } from "../support/scenarios.ts";
import { serve } from "../support/site.ts";

/** In each, the element marked `x` is compared. */
const SAMPLES = [
  `<button x><span>Save </span>all</button>`,
  `<button x>Sa<b>ve</b><br>now</button>`,
  `<button x><div>Two</div><div>lines</div></button>`,
  `<button x>In<span style="display:inline-block">box</span></button>`,
  `<button x>Go<span hidden>ne</span><span aria-hidden=true>!</span><i style="visibility:hidden">?</i></button>`,
  `<button x><img alt=Bin src=/i>it</button>`,
  `<button x><svg width=9 height=9><title>Close</title></svg></button>`,
  `<button x><svg width=9 height=9 aria-label=Menu></svg></button>`,
  `<button x><i title=Edit>&nbsp;</i></button>`,
  `<button x><i title=Edit class=icon></i></button>`,
  `<button x title=Tip></button>`,
  `<button x title=Tip>Text</button>`,
  `<button x aria-label=" Label ">Text</button>`,
  `<button x aria-label="">Text</button>`,
  `<button x id=self aria-labelledby="self file">Delete</button><span id=file>a.txt</span>`,
  `<button x aria-labelledby=secret></button><div id=secret hidden>Hidden <b>label</b></div>`,
  `<button x aria-labelledby=nothing>Fallback</button>`,
  `<button x class=before>text</button>`,
  `<button x class=alt>text</button>`,
  `<button x style="text-transform:uppercase">shout</button>`,
  `<button x role=none>Still</button>`,
  `<button x role="fancy tab">Second</button>`,
  `<a x href=#>Card <button aria-label=Like>+</button></a>`,
  `<a x href=#><h3>Title</h3><p>Body</p><ul><li>One</ul></a>`,
  `<a x href=#><img src=/i alt="" title=Deco>Text</a>`,
  `<a x href=#><img src=/i title=Logo></a>`,
  `<a x>No address</a>`,
  `<label>Town <input x value=Oslo></label>`,
  `<label for=a>One</label><label for=a>Two</label><input x id=a>`,
  `<label for=b>Name<span aria-hidden=true> *</span></label><input x id=b>`,
  `<label><input x type=checkbox> Every <input value=3 type=number> <select><option>days</select></label>`,
  `<label>Size <select x><option>Small</select></label>`,
  `<label>Note <textarea x>draft</textarea></label>`,
  `<input x placeholder=Search>`,
  `<input x placeholder=Search title=Title>`,
  `<input x type=search aria-label=Find>`,
  `<input x list=towns aria-label=Town><datalist id=towns><option>Oslo</datalist>`,
  `<input x type=password aria-label=Key>`,
  `<input x type=number aria-label=N>`,
  `<input x type=range aria-label=R>`,
  `<input x type=submit>`,
  `<input x type=reset value=Undo>`,
  `<input x type=image alt=Send src=/i>`,
  `<input x type=file aria-label=CV>`,
  `<select x multiple aria-label=M></select>`,
  `<div x role=textbox contenteditable aria-placeholder=Write></div>`,
  `<div x role=combobox aria-expanded=false tabindex=0>Chosen</div>`,
  `<div x role=switch aria-checked=false>Dark</div>`,
  `<fieldset x><legend>Address</legend></fieldset>`,
  `<table x><caption>Prices</caption><tr><th>A<th>B<tr><td>1<td>2</table>`,
  `<table><tr><th x>A<th>B<tr><td>1<td>2</table>`,
  `<table><tr><th>A<th>B<tr><th x>Row<td>2</table>`,
  `<table><tr><th>A<th>B<tr><td x>1 <input value=v><td>2</table>`,
  `<table role=grid><tr x><td>1<td>2</table>`,
  `<table role=grid><tr><td x>1</table>`,
  `<ul><li x>Item</ul>`,
  `<ul role=tree><li x role=treeitem>Folder<ul role=group><li role=treeitem>File</ul></ul>`,
  `<h2 x>Title <a href=#>link</a></h2>`,
  `<section x>Plain</section>`,
  `<section x aria-label=News></section>`,
  `<header x>Top</header>`,
  `<nav x aria-label=Main></nav>`,
  `<p x>Prose</p>`,
  `<img x alt=Photo src=/i>`,
  `<progress x aria-label=Load></progress>`,
  `<output x>3</output>`,
  `<div x role=alert>Failed</div>`,
  `<dialog x open aria-labelledby=h style="position:static"><h2 id=h>Sure?</h2></dialog>`,
  `<button x><x-word></x-word></button>`,
  `<x-slotted>Slotted <b>text</b></x-slotted>`,
  `<x-around>in</x-around>`,
];
const SETUP = `<style>.before::before{content:"pre"}.alt::after{content:"\\2192" / "next"}.icon::before{content:"\\f0c7"}</style>
  ${component("x-word", "<b>Shadow</b>")}${component("x-slotted", "<button x><slot></slot></button>")}${component("x-around", "<a x href=#>a<slot></slot>z<slot name=n>fallback</slot></a>")}`;

const ours: { role: string; name: string }[] = [];
const chromes: typeof ours = [];

beforeAll(async () => {
  const site = await serve({ "/": SETUP + SAMPLES.map((sample) => `<div>${sample}</div>`).join("") });
  const context = await (await startBrowser())();
  await Deadline.run(60_000, "the comparison", async (deadline) => {
    const page = await context.page(deadline);
    await navigate(page, site.origin, deadline);
    const { nodes } = await page.session.send("Accessibility.getFullAXTree");
    const expression = `addEventListener("pick", (event) => (window.picked = event.composedPath()[0]), true)`;
    await page.session.send("Runtime.evaluate", { expression });
    for (const { world, node } of (await locate(page, { css: "[x]", includeHidden: true }, deadline)).elements) {
      const { role, name } = (await world.call("describe", node)) as (typeof ours)[number];
      await world.run(
        `function(node) { snaprefCall.element(node).dispatchEvent(new Event("pick", { composed: true })) }`,
        node,
      );
      const { result } = await page.session.send("Runtime.evaluate", { expression: "picked" });
      const described = await page.session.send("DOM.describeNode", { objectId: result.objectId });
      const theirs = nodes.find((each) => each.backendDOMNodeId === described.node.backendNodeId);
      ours.push({ role, name });
      const chromeRole = !theirs || theirs.ignored ? "generic" : theirs.role!.value.replace("image", "img");
      chromes.push({ role: chromeRole, name: collapseSpace(theirs?.name?.value ?? "") });
    }
  });
  expect(ours).toHaveLength(SAMPLES.length);
});

test.for(SAMPLES.map((sample, index) => [sample, index] as const))("%s", ([, index]) => {
  expect(ours[index]).toEqual(chromes[index]);
});
