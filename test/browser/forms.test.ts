import { readFileSync } from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { scenarios } from "../support/scenarios.ts";

const combobox = `<button role=combobox id=c aria-label=Fruit aria-expanded=false aria-controls=l onclick="c.ariaExpanded=true;setTimeout(()=>l.hidden=false,100)">Choose</button>
  <ul role=listbox><li role=option onclick="saw('other list')">Pear</ul>
  <ul role=listbox id=l hidden onclick="saw(event.target.textContent);l.hidden=true;c.ariaExpanded=false"><li role=option data-value=a>Apple<li role=option>Plum</ul>`;

scenarios({
  "fill sends no keys, and an empty field gets no clearing key": {
    page: `<textarea aria-label=Note onkeydown="saw(event.key)" oninput="saw(JSON.stringify(this.value))"></textarea>`,
    steps: `- {fill: textbox, text: ""}\n- {fill: textbox, text: ab}\n- {fill: textbox, text: ""}`,
    seen: ['"ab"', "Delete", '""'],
  },
  "nothing is typed when the focus moves on": {
    page: `<input aria-label=Code onfocus="other.focus()"><input id=other oninput="saw(this.value)">`,
    steps: `- {fill: label "Code", text: abc}`,
    seen: [],
    fails: ["product", "focus", "other"],
  },
  "a field that drops its text fails": {
    page: `<input aria-label=Name oninput="this.value='Bob'">`,
    steps: `- {fill: textbox, text: Ada}`,
    fails: ["product", '"Ada"', '"Bob"'],
  },
  "letters in a number field fail": {
    page: `<input type=number aria-label=Age>`,
    steps: `- {fill: spinbutton, text: ten}`,
    fails: ["product", "did not take the text"],
  },
  "a refused password is not quoted": {
    page: `<input type=password aria-label=Pin maxlength=3>`,
    steps: `- {fill: label "Pin", text: "48211"}`,
    fails: ["product", "3 characters"],
    check: ({ receipt }) => expect(receipt.steps[1].error).not.toMatch(/482/),
  },
  "a field that gets its value back from a store a moment later passes": {
    page: `<input aria-label=Name oninput="const v=this.value;this.value='';setTimeout(()=>this.value=v,50)">`,
    steps: `- {fill: textbox, text: Ada}`,
  },
  "a code field that submits itself passes": {
    page: `<form action=/done><input aria-label=Code name=c oninput="this.value.length==4&&this.form.submit()"></form>`,
    routes: { "/done": "<h1>Welcome</h1>" },
    steps: `- {type: textbox, text: "1234"}\n- {eval: location.search, equals: "?c=1234"}`,
  },
  "a mask that moves the caret after the focus still gets its text replaced": {
    page: `<input aria-label=Phone value="555 000" onfocus="Promise.resolve().then(()=>this.setSelectionRange(3,3))">`,
    steps: `- {fill: textbox, text: "777"}\n- {assert_value: textbox, equals: "777"}`,
  },
  "type sends each key as a keyboard would": {
    page: `<input type=email aria-label=Mail value=a><script>const keys=[];onkeydown=(e)=>e.key=="Enter"?saw(keys.join(" ")):keys.push(e.code+(e.shiftKey?"^":"")+":"+e.keyCode)</script>`,
    steps: `
      - {type: textbox, text: "B@.", append: true}
      - {assert_value: textbox, equals: aB@.}
      - press: RETURN`,
    seen: ["KeyB^:66 Digit2^:50 Period:190"],
  },
  "type takes any script, and goes to the focus with no target": {
    page: `<input aria-label=A><input aria-label=B>`,
    steps: `
      - {type: label "A", text: "é東👩‍🔬"}
      - press: Tab
      - {verb: type, text: next}
      - press: Shift+Tab
      - {assert_value: label "A", equals: "é東👩‍🔬"}
      - {assert_value: label "B", equals: next}
      - {assert_state: label "A", state: focused}`,
  },
  "Enter in typed text may send it": {
    page: `<input aria-label=Chat onkeydown="if(event.key=='Enter'){saw(this.value);this.value=''}">`,
    steps: `- {type: textbox, text: "hi\\nbye\\n"}`,
    seen: ["hi", "bye"],
  },
  "type clicks an editor that is no field": {
    page: `<div id=editor style="height:50px" onmousedown="keys.focus();return false">code</div><textarea id=keys style="position:fixed;top:-99px" oninput="saw(this.value)"></textarea>`,
    steps: `- {type: "#editor", text: ab}`,
    seen: ["a", "ab"],
  },
  "fill replaces all of an editor's blocks": {
    page: `<div contenteditable aria-label=Body><h2>Old</h2><p>lines</p></div>`,
    steps: `
      - {fill: textbox "Body", text: "new\\ntext"}
      - {type: textbox "Body", text: "!", append: true}
      - {assert_value: textbox "Body", equals: "new\\ntext!"}
      - {fill: textbox "Body", text: ""}
      - {assert_text: textbox "Body", equals: ""}`,
  },
  "fill says what to use on a select": {
    page: `<select aria-label=Size><option>M</select>`,
    steps: `- {fill: label "Size", text: M, timeout: 200ms}`,
    fails: ["selector", "use `select`"],
  },
  "pickers take their own formats": {
    page: `<form oninput="saw(event.target.value)"><input type=color aria-label=C><input type=datetime-local aria-label=D><input type=range aria-label=R step=10></form>`,
    steps: `- {fill: label "C", text: "#FF8800"}\n- {fill: label "D", text: 2031-04-05 09:30}\n- {fill: label "R", text: 33}`,
    seen: ["#ff8800", "2031-04-05T09:30"],
    fails: ["product", '"30"'],
  },
  "shortcuts ignore the letter's case, and the plus key works": {
    page: `<script>onkeydown=(e)=>e.key.length==1&&saw([e.ctrlKey,e.shiftKey,e.key])</script>`,
    steps: `- press: ctrl+K\n- press: Control+Shift+k\n- press: Control++\n- press: space`,
    seen: ["true,false,k", "true,true,K", "true,true,+", "false,false, "],
  },
  "select waits for its option and takes several": {
    page: `<select id=s multiple aria-label=Tags onchange="saw([...this.selectedOptions].map(o=>o.text))"><option selected>a<option>b</select>`,
    steps: `- eval: void setTimeout(() => s.add(new Option("c")), 200)\n- {select: listbox, option: [b, c]}\n- {assert_value: listbox, equals: [b, c]}`,
    seen: ["b,c"],
  },
  "select lists the options when none fits": {
    page: `<select><option>Small<option>Large</select>`,
    steps: `- {select: combobox, option: Huge, timeout: 200ms}`,
    fails: ["selector", '"Small", "Large"'],
  },
  "select refuses twins": {
    page: `<select onchange="saw(1)"><option>-<option>A<option>A</select>`,
    steps: `- {select: combobox, option: A, timeout: 200ms}`,
    seen: [],
    fails: ["selector", "2 options"],
  },
  "select refuses a disabled option": {
    page: `<select><option>-<optgroup disabled><option>A</select>`,
    steps: `- {select: combobox, option: A, timeout: 200ms}`,
    fails: ["selector", "disabled"],
  },
  "select fails when the page takes the choice back": {
    page: `<select onchange="this.selectedIndex=0"><option>A<option>B</select>`,
    steps: `- {select: combobox, option: B}`,
    fails: ["product", "did not keep"],
  },
  "select opens an ARIA combobox": {
    page: combobox,
    steps: `- {select: combobox, option: Plum}\n- {select: combobox, value: a}`,
    seen: ["Plum", "Apple"],
  },
  "select opens a combobox through the widget that is drawn over it": {
    page: `<div style="position:relative;width:200px" onmousedown="l.hidden=false"><input role=combobox aria-label=Fruit aria-controls=l style="opacity:0">
      <span style="position:absolute;inset:0">Apple</span></div><ul id=l role=listbox hidden><li role=option onclick="saw('plum')">Plum</ul>`,
    steps: `- {select: combobox, option: Plum}`,
    seen: ["plum"],
  },
  "select clicks the row that is drawn beside an invisible listbox": {
    page: `<input role=combobox aria-label=Fruit aria-controls=l onclick="this.ariaExpanded=true;popup.hidden=false"><p>Plum</p>
      <div id=popup hidden><div id=l role=listbox style="height:0;overflow:hidden"><p role=option>Apple</div><div onclick="saw('plum')">Plum</div></div>`,
    steps: `- {select: combobox, option: Plum}`,
    seen: ["plum"],
  },
  "select takes no option from another list": {
    page: combobox,
    steps: `- click: combobox\n- wait: option "Plum"\n- {select: combobox, option: Pear, timeout: 200ms}`,
    seen: [],
    fails: ["selector", 'option "Pear"'],
  },
  "a styled checkbox is checked through its label, not through the link in it": {
    page: `<input type=checkbox id=a style="display:none" onchange="saw('a')"><label for=a>I <a href=#t onclick="saw('link')">accept these long terms</a> ok</label>
      <label><input type=checkbox style="width:0;height:0;margin:0" onchange="saw('b')"> Sizeless</label>`,
    steps: `
      - check: label /^I accept/
      - {assert_state: label /^I accept/, state: checked}
      - check: checkbox "Sizeless"
      - uncheck: text "Sizeless"`,
    seen: ["a", "b", "b"],
  },
  "a switch that follows its server is waited for": {
    page: `<button role=switch aria-checked=false onclick="saw('on');setTimeout(()=>this.ariaChecked=true,200)">Alerts</button>`,
    steps: `- check: switch\n- {eval: "document.querySelector('button').ariaChecked", equals: "true"}`,
    seen: ["on"],
  },
  "a checkbox that leaves with its row passes": {
    page: [1, 2]
      .map((n) => `<li><input type=checkbox onchange="saw(${n});this.parentNode.remove()"> Task ${n}`)
      .join(""),
    steps: `- check: {role: checkbox, nth: 0}`,
    seen: ["1"],
  },
  "a checkbox that is redrawn unchecked fails": {
    page: `<p onchange="this.innerHTML=this.innerHTML"><input type=checkbox aria-label=A></p>`,
    steps: `- {check: checkbox, timeout: 500ms}`,
    fails: ["product", "did not become checked"],
  },
  "a partly checked box can be unchecked": {
    page: `<input id=all type=checkbox aria-label=All onchange="saw(this.checked)"><script>all.indeterminate = true</script>`,
    steps: `- uncheck: checkbox`,
    seen: ["true", "false"],
  },
  "an editor that puts its caret back once still has its text replaced": {
    page: `<div id=e contenteditable aria-label=Body>old</div><script>let kept; document.onselectionchange = () => {
      if (!kept && String(getSelection())) { kept = true; getSelection().collapse(e, 0); } }</script>`,
    steps: `- {fill: textbox, text: new}\n- {assert_text: textbox, equals: new}`,
  },
  "a radio cannot be unchecked": {
    page: `<input type=radio checked aria-label=A>`,
    steps: `- uncheck: radio`,
    fails: ["usage", "radio"],
  },
  "states are told apart": {
    page: `<fieldset disabled><input aria-label=A></fieldset><input aria-label=B readonly>`,
    steps: `- {assert_state: label "A", state: disabled}\n- {assert_state: label "B", state: enabled}\n- {assert_state: label "B", state: editable, timeout: 200ms}`,
    fails: ["assertion", "not editable"],
  },
  "one file input refuses two files": {
    page: `<label>CV <input type=file hidden onchange="saw(this.files.length)"></label>`,
    files: { "_a.txt": "a" },
    steps: `- {upload: text "CV", files: _a.txt}\n- {upload: input, files: []}\n- {upload: input, files: [_a.txt, _a.txt]}`,
    seen: ["1", "0"],
    fails: ["usage", "one file"],
  },
  "upload works in a cross-site frame": {
    page: `<iframe src="$OTHER/in"></iframe>`,
    routes: {
      "/in": `<input id=f type=file hidden onchange="this.files[0].text().then((t)=>o.textContent=t)"><button onclick="f.click()">Attach</button><p id=o>`,
    },
    files: { "_a.txt": "content" },
    steps: `- {upload: button "Attach", files: _a.txt}\n- wait_text: content`,
  },
  "a button that opens no chooser is named": {
    page: `<button>Nope</button>`,
    files: { "_a.txt": "" },
    steps: `- {upload: button, files: _a.txt, timeout: 1s}`,
    fails: ["selector", "no file chooser"],
  },
  "a field that keeps a longer old value fails": {
    page: `<input aria-label=Amount value=100 oninput="this.value=100">`,
    steps: `- {fill: textbox, text: "10", timeout: 1s}`,
    fails: ["product", '"100"'],
  },
  "a field that ignores punctuation fails": {
    page: `<input aria-label=Sign value=x oninput="this.value='x'">`,
    steps: `- {fill: textbox, text: "+", timeout: 1s}`,
    fails: ["product", "did not take the text"],
  },
  "a key goes to a covered field only if that has the focus already": {
    page: `<input aria-label=A autofocus onkeydown="saw('a')"><input aria-label=B onkeydown="saw('b')"><div id=veil style="position:fixed;inset:0"></div>`,
    steps: `- focus: label "A"\n- {press: x, target: label "A"}\n- {press: x, target: label "B", timeout: 1s}`,
    seen: ["a"],
    fails: ["selector", "covered", "veil"],
  },
  "a frame behind a modal takes no focus": {
    page: `<iframe srcdoc="<button>Behind</button>"></iframe><dialog id=d>Wait</dialog><script>d.showModal()</script>`,
    steps: `- {focus: button "Behind", timeout: 1s}`,
    fails: ["selector", "inert"],
  },
  "a password is masked though its field was not ready, or not found": {
    page: `<input type=password aria-label=Key disabled>`,
    steps: `- {fill: label "Key", text: first-s3cret, timeout: 1s, on_error: continue}\n\n\n\n- {fill: label "Password", text: other-s3cret, timeout: 300ms}`,
    fails: ["selector"],
    failsAt: [1, 2],
    check({ receipt, output }) {
      expect(receipt.steps[1].error).toContain("disabled");
      expect(readFileSync(path.join(output, "report.json"), "utf8")).not.toContain("s3cret");
    },
  },
  "a field is secret by what its label ends in": {
    page: `<label>API token * <input value=abc></label><input aria-label="Card number" value=42><label>Token name <input value=ci></label>`,
    steps: `- snapshot:\n  pick: elements\n  expect: {toMatchObject: [{value_redacted: true}, {value_redacted: true}, {value: ci}]}`,
  },
  "an absent attribute is null, and matches no pattern": {
    page: `<a>Home</a>`,
    steps: `- {assert_attribute: a, name: href, equals: null}\n- {assert_attribute: a, name: href, regex: .+, timeout: 1s}`,
    fails: ["assertion", "pattern"],
  },
  "a field that is drawn anew at each key is read back in its successor": {
    page: `<div id=w oninput="const {value}=event.target;w.innerHTML='<input>';w.firstChild.value=value;w.firstChild.focus()"><input></div>`,
    steps: `- {type: textbox, text: abcd}\n- {assert_value: textbox, equals: abcd}`,
  },
  "a date that the page takes back after its handler fails": {
    page: `<input type=date aria-label=Due onchange="queueMicrotask(()=>this.value='2020-02-02')">`,
    steps: `- {fill: label "Due", text: 2030-01-01, timeout: 1s}`,
    fails: ["product", "2020-02-02"],
  },
  "fields may be named like their form's own properties": {
    page: `<form>${["id", "matches", "children", "style", "closest", "role"].map((name) => `<input name=${name}>`).join("")}<button type=button onclick="saw('go')">Go</button></form>`,
    steps: `- {snapshot: {}, pick: matched, equals: 7}\n- click: text "Go"\n- assert_count: "form input"\n  equals: 6`,
    seen: ["go"],
  },
  "a key is not sent to what took its target's focus": {
    page: `<input onfocus="queueMicrotask(()=>b.focus())"><button id=b onclick="saw('deleted')">Delete</button>`,
    steps: `- {press: Enter, target: textbox, timeout: 1s}`,
    seen: [],
    fails: ["selector", "focus"],
  },
  "a key reaches a field that is redrawn once it has the focus, and a frame that is the target": {
    page: `<div id=w onkeydown="saw(event.key)"><input onfocus="queueMicrotask(()=>w.innerHTML='<input>')"></div><iframe srcdoc="<body onkeydown=parent.saw(event.key)>"></iframe>`,
    steps: `- {press: a, target: textbox}\n- {press: b, target: iframe}`,
    seen: ["a", "b"],
  },
});
