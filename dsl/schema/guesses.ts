// Names that people bring from other tools, and what to write in their place.

const NO_SLEEP =
  'a step never waits for a time: wait for what should happen, as in assert_visible: text "Saved" or eval with poll: true, or move the page\'s time on with clock';
const NO_FRAMES = "targets search every frame; to keep to one, give its iframe as within";

const GUESSES: Record<"verb" | "key" | "state" | "setting", Record<string, string>> = {
  verb: {
    "sleep pause delay wait_for_timeout wait_ms wait_time": NO_SLEEP,
    "goto visit open go": "write navigate: /path",
    go_back: "write back",
    refresh: "write reload",
    "dblclick double_click": "write click with clicks: 2",
    "right_click context_click": "write click with button: right",
    "expect should assert verify":
      "each check is a verb, such as assert_visible, assert_text, assert_state or assert_url; assert_that checks a value",
    "get locator get_by_role get_by_text get_by_label":
      'give the element to the verb that uses it, as in click: button "Save" or assert_visible: text "Saved"',
    "wait_for wait_for_selector": 'write wait: text "Saved"; actions and checks wait for their element by themselves',
    "wait_for_url wait_for_navigation wait_for_load_state":
      "an action waits for the navigation that it starts; check where it led with assert_url",
    "wait_for_request wait_for_response": "write assert_request after the action",
    wait_for_function: "write eval with poll: true",
    evaluate: "write eval",
    clear: 'write fill with text: ""',
    "press_sequentially send_keys": "write type",
    select_option: "write select with option",
    "set_input_files select_file attach_file": "write upload with files",
    "drag_to drag_and_drop": "write drag with to",
    "route intercept": "write mock",
    "frame frame_locator switch_to_frame": NO_FRAMES,
    blur: "write press: Tab",
  },
  key: {
    force:
      "snapref only does what a person could: close what covers the element, aim at a free part with position, or as a last resort write eval: element.click() with a target",
    exact: "a name in quotes is always exact; for a part of it write a pattern, as in button /save/i",
    "sleep wait": NO_SLEEP,
    "first last index eq": "write nth in the target's map: 0 is the first match and -1 the last",
    "frame iframe": NO_FRAMES,
    "click_count double": "write click with clicks: 2",
    has_not: "targets have has_not_text; for an element, use CSS such as li:not(:has(img))",
    visible: "targets find only visible elements, unless they have include_hidden",
  },
  state: {
    "visible hidden": "write assert_visible or assert_hidden",
    "unselected not_selected unpressed not_pressed":
      "write assert_visible with a target that has selected: false or pressed: false",
  },
  setting: {
    only: "to run one test, name its file and line, as in snapref run playbooks/cart.yaml:12",
    before_each: "a file's own steps run before each of its tests",
    after_each: "write teardown in the playbook",
    use: "write its keys directly, such as emulate",
    "global_setup dependencies": "write setup at the top of the config; to sign in once, write logins",
    global_teardown: "write teardown at the top of the config",
    "test_dir test_match": "write paths",
  },
};

/** `waitForTimeout` and `wait_for_timeout` are the same guess. */
const plain = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");

/** What to write in place of a verb, a key, or a state that snapref does not have. */
export function hintForGuess(kind: keyof typeof GUESSES, typed: string): string | undefined {
  return Object.entries(GUESSES[kind]).find(([names]) => plain(names).split(" ").includes(plain(typed)))?.[1];
}
