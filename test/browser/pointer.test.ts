import { scenarios, TIME_TO_GET_THERE } from "../support/scenarios.ts";

const virtualList = `<div id=list role=list aria-label=Rows style="height:200px;overflow:auto"><div id=rows style="height:6000px;position:relative"></div></div><script>
  const draw = () => { const first = Math.floor(list.scrollTop / 30); rows.innerHTML = Array.from({ length: 8 }, (_, i) =>
    \`<button style="position:absolute;height:30px;top:\${(first + i) * 30}px" onclick="saw(\${first + i})">Row \${first + i}</button>\`).join(""); };
  list.onscroll = draw; draw();</script>`;

/** No listener hears of a press that is swallowed, but the browser still counts it as the user's first gesture. */
const afterPress = `<script>function afterPress(then) { if (navigator.userActivation.hasBeenActive) saw("too early");
  const timer = setInterval(() => navigator.userActivation.hasBeenActive && (clearInterval(timer), then()), 20); }</script>`;

scenarios({
  "a click sends a person's events, once": {
    page: `<button>Go</button><script>const log = []; for (const type of ["pointerdown", "mousedown", "focusin", "pointerup", "mouseup"]) addEventListener(type, () => log.push(type));
      onclick = (e) => saw([...log, e.isTrusted, e.offsetX < 6, e.ctrlKey].join(" "))</script>`,
    steps: `- {click: button, position: {x: 4, y: 4}, modifiers: ctrl}`,
    seen: ["pointerdown mousedown focusin pointerup mouseup true true true"],
  },
  "a press that would land on a newcomer is swallowed, even from the page's first listener": {
    page: `<script>addEventListener("mousedown", (e) => saw(e.target.id), true)</script><button id=want>Want</button><div id=ad hidden style="position:fixed;inset:0"></div>
      <script>want.addEventListener("pointermove", () => { ad.hidden = false; afterPress(() => ad.remove()); }, { once: true })</script>${afterPress}`,
    steps: `- click: button "Want"`,
    seen: ["want"],
  },
  "a press on a newcomer is swallowed in a document that a script has written since the last click": {
    page: `<button id=again>Again</button><script>again.onclick = () => {
      document.open();
      document.write('<button id=want onmousedown=saw(id)>Want</button><div id=ad hidden onmousedown=saw(id) style="position:fixed;inset:0"></div>');
      document.close();
      want.addEventListener("pointermove", () => { ad.hidden = false; setTimeout(() => ad.remove(), 300) }, { once: true }) }</script>`,
    steps: `- click: button "Again"\n- click: button "Want"`,
    seen: ["want"],
  },
  "a click is sent once in a document that has been opened anew and given its old root": {
    page: `<button id=again>Again</button><button>Want</button><script>again.onclick = () => {
      const root = document.documentElement;
      document.open(); document.close(); document.replaceChild(root, document.documentElement);
      root.querySelectorAll("button")[1].onclick = () => saw("want") }</script>`,
    steps: `- click: button "Again"\n- click: button "Want"`,
    seen: ["want"],
  },
  "a press that would land in another frame is swallowed too": {
    page: `<button id=want onclick="saw('want')">Want</button><iframe id=ad src=/ad style="position:fixed;top:0;left:500px"></iframe>
      <script>want.addEventListener("pointermove", () => { ad.style.left = 0; afterPress(() => ad.remove()); }, { once: true })</script>${afterPress}`,
    routes: { "/ad": `<script>onmousedown = onclick = () => saw("ad")</script>` },
    steps: `- click: button "Want"`,
    seen: ["want"],
  },
  "a control that replaces itself on the press is not pressed again": {
    page: `<div onmousedown="saw('press');this.innerHTML=this.innerHTML"><button>Pick</button></div>`,
    steps: `- click: button "Pick"`,
    seen: ["press"],
  },
  "a scripted slide is waited out": {
    page: `<button id=b style="position:absolute;left:0;width:400px" onclick="saw(b.offsetLeft)">Go</button>
      <script>(function slide() { b.style.left = b.offsetLeft + 10 + "px"; if (b.offsetLeft < 300) requestAnimationFrame(slide); })()</script>`,
    steps: `- click: button "Go"`,
    seen: ["300"],
  },
  "a spinner elsewhere and a pulsing colour hold nothing up": {
    page: `<style>@keyframes spin{to{rotate:1turn}} @keyframes glow{to{background:red}}</style><p style="animation:spin 1s infinite;width:9px">|</p>
      <button style="animation:glow 1s infinite" onclick="saw('go')">Go</button>`,
    steps: `- click: button "Go"`,
    seen: ["go"],
  },
  "an element that never stops moving is not clicked": {
    page: `<style>@keyframes run{to{left:900px}}</style><button style="position:absolute;left:0;animation:run 9s linear infinite" onclick="saw('go')">Go</button>`,
    steps: `- {click: button "Go", timeout: 500ms}`,
    seen: [],
    fails: ["selector", "moving"],
  },
  "the free part of a half-covered or oversized element is used": {
    page: `<button style="width:300px;height:40px" onclick="saw('half')">Half</button><div style="position:absolute;top:0;left:60px;width:400px;height:60px" onclick="saw('cover')"></div>
      <div style="height:5000px" onclick="saw('tall')" role=button>Tall</div>`,
    steps: `- click: button "Half"\n- click: button "Tall"`,
    seen: ["half", "tall"],
  },
  "text in a disabled button is not clicked": {
    page: `<div onclick="saw('x')"><button disabled><span>Send</span></button></div>`,
    steps: `- hover: text "Send"\n- {click: text "Send", timeout: 200ms}`,
    seen: [],
    fails: ["selector", "is disabled"],
  },
  "aria-disabled counts as disabled": {
    page: `<a href=#x aria-disabled=true onclick="saw('x')">Next</a>`,
    steps: `- {click: link, timeout: 200ms}`,
    seen: [],
    fails: ["selector", "is disabled"],
  },
  "an icon that takes no pointer is pressed through its button": {
    page: `<button onclick="saw('x')"><svg data-testid=bin width=20 height=20 style="pointer-events:none"></svg></button>`,
    steps: `- click: testid "bin"`,
    seen: ["x"],
  },
  "a button in a frame is scrolled out from under the page's header": {
    page: `<header style="position:fixed;top:0;left:0;right:0;height:520px;background:#eee"></header><div style="height:2000px"></div><iframe src="$OTHER/in"></iframe><div style="height:2000px"></div>`,
    routes: { "/in": `<div style="height:900px"></div><button onclick="saw('deep')">Deep</button>` },
    steps: `- click: button "Deep"`,
    seen: ["deep"],
  },
  "a cover over a frame is named": {
    page: `<iframe src="$OTHER/in"></iframe><div id=veil style="position:fixed;inset:0">Please wait</div>`,
    routes: { "/in": `<button onclick="saw('x')">Pay</button>` },
    steps: `- {click: button "Pay", timeout: 500ms}`,
    seen: [],
    fails: ["selector", "veil", "Please wait"],
  },
  "a tap is a touch and then a click": {
    page: `<meta name=viewport content="width=device-width"><a href=/next ontouchstart="saw('touch')" onclick="saw('click')">Next</a>`,
    routes: { "/next": "<h1>Arrived</h1>" },
    keys: "emulate: {device: Pixel 7}",
    steps: `- tap: link\n- {eval: location.pathname, equals: /next}`,
    seen: ["touch", "click"],
  },
  "a phone clicks right on a page that it zooms out on": {
    page: `<div style="width:960px;text-align:right"><button onclick="saw('far')">Far</button></div><div style="height:4000px"></div><button onclick="saw('low')">Low</button>`,
    keys: "emulate: {device: iPhone SE}",
    steps: `- click: button "Far"\n- tap: button "Low"`,
    seen: ["far", "low"],
  },
  "a phone clicks right on a page that overflows its screen": {
    page: `<meta name=viewport content="width=device-width,initial-scale=1"><div style="width:1100px;text-align:right"><button onclick="saw('far')">Far</button></div>
      <div style="height:4000px"></div><button onclick="saw('low')">Low</button>`,
    keys: "emulate: {device: iPhone SE}",
    steps: `- click: button "Far"\n- click: button "Low"`,
    seen: ["far", "low"],
  },
  "a page cannot tell how little of it is drawn": {
    page: `<style>html{scroll-behavior:smooth} @keyframes fade{to{opacity:.5}}</style><body style="margin:0">
      <p id=corner style="position:absolute;left:1400px;top:860px;animation:fade .1s">far</p><div style="height:3000px"></div><img id=lazy loading=lazy src=/lazy.png width=9 height=9>
      <script>const log = new Set(); onresize = () => log.add("resized"); corner.onanimationend = () => log.add("animated");
        new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && log.add("in view")).observe(corner);
        onscrollend = () => (document.title = "at " + Math.round(scrollY + innerHeight - document.documentElement.scrollHeight))</script>`,
    steps: `
      - press: End
      - assert_title: at 0
      - assert_request: /lazy.png
      - eval: scrollTo(0, 0)
      - assert_title: at -
      - {verb: scroll, by: {y: 1}}
      - {eval: "[outerWidth, innerWidth, visualViewport.height, ...[...log].sort()]", equals: [1440, 1440, 900, animated, in view]}`,
  },
  "the wheel scrolls what is under it": {
    page: `${virtualList}<div style="height:3000px"></div>`,
    steps: `
      - {scroll: list, by: {y: 300}}
      - {eval: "[list.scrollTop, scrollY]", equals: [300, 0]}
      - {scroll: list, until: button "Row 41"}
      - click: button "Row 41"
      - {verb: scroll, by: {y: 500}}
      - {eval: scrollY, equals: 500}`,
    seen: ["41"],
  },
  "scrolling for what never comes says so": {
    page: virtualList,
    steps: `- {scroll: list, until: text "Row 999", timeout: 500ms}`,
    fails: ["selector", "Row 999"],
  },
  "dragging by a distance moves a slider": {
    page: `<input type=range aria-label=Volume value=0 style="width:216px" onchange="saw(this.value)">`,
    steps: `- {drag: slider, position: {x: 8, y: 8}, by: {x: 100}}`,
    seen: ["50"],
  },
  "a drop zone that appears with the drag, far below, gets the drop": {
    page: `<div draggable=true ondragstart="event.dataTransfer.setData('text/plain','note');setTimeout(()=>bin.hidden=false)" ondragend="saw('end')">Note</div><div style="height:3000px"></div>
      <div id=bin hidden style="height:80px" ondragover="return false" ondrop="saw(event.dataTransfer.getData('text/plain'));return false">Bin</div>`,
    steps: `- {drag: text "Note", to: text "Bin"}\n- {click: text "Note"}`,
    seen: ["note", "end"],
  },
  "a button that a field's validation pushes aside during the press still gets its click, once": {
    page: `<input aria-label=Mail onblur="problem.hidden=false"><p id=problem hidden style="height:80px">No address</p><br><button onclick="saw('sent')">Send</button>`,
    steps: `- {fill: textbox, text: a}\n- click: button`,
    seen: ["sent"],
  },
  "a button that a field's change disables during the press is waited for": {
    page: `<input aria-label=Mail onchange="b.disabled=true;setTimeout(()=>b.disabled=false,200)"><button id=b onclick="saw('sent')">Send</button>`,
    steps: `- {fill: textbox, text: a}\n- click: button`,
    seen: ["sent"],
  },
  "a control that answers the press by moving or disabling itself is not pressed again": {
    page: `<button onmousedown="saw('moved');this.style.marginTop='200px'">A</button><button onmousedown="saw('off');this.disabled=true">B</button>`,
    steps: `- click: button "A"\n- click: button "B"`,
    seen: ["moved", "off"],
  },
  "a ring, a level line and an image map's area are pressed where they are drawn": {
    page: `<svg width=300 height=200 fill=none stroke=red stroke-width=2 onclick="saw(event.target.id)"><circle id=ring cx=150 cy=100 r=60 /><line id=rule x2=300 y1=190 y2=190 /></svg>
      <p style="height:2000px"></p><img usemap=#m width=200 height=100 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
      <map name=m><area shape=circle coords="150,30,20" href=#n alt=North onclick="saw('north')"></map>`,
    steps: `- click: "#ring"\n- click: "#rule"\n- click: link "North"`,
    seen: ["ring", "rule", "north"],
  },
  "a position deep in a tall element is scrolled to": {
    page: `<canvas width=200 height=6000 onclick="saw([event.offsetX, event.offsetY])"></canvas>`,
    steps: `- {click: canvas, position: {x: 30, y: 1500}}`,
    seen: ["30,1500"],
  },
  "a tap that a field's validation pushes aside is made again": {
    page: `<input aria-label=Mail onblur="problem.hidden=false"><p id=problem hidden style="height:80px">No address</p><br><button onclick="saw('sent')">Send</button>`,
    steps: `- {fill: textbox, text: a}\n- tap: button`,
    seen: ["sent"],
  },
  "the page takes input again after a drag that found no destination": {
    page: `<p draggable=true onclick="saw('click')" ondragend="saw('end')">Card</p>`,
    steps: `- {drag: text "Card", to: text "Bin", timeout: ${TIME_TO_GET_THERE}, on_error: continue}\n- click: text "Card"`,
    seen: ["end", "click"],
    fails: ["selector", "Bin"],
    failsAt: [1],
  },
});
