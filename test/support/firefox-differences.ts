// Every scenario that does not go in Firefox as it does in Chromium, by its name.

/** These must fail with "not supported in Firefox". */
export const REFUSED: string[] = [
  "a tap is a touch and then a click",
  "a phone clicks right on a page that it zooms out on",
  "a phone clicks right on a page that overflows its screen",
  "a drop zone that appears with the drag, far below, gets the drop",
  "the page takes input again after a drag that found no destination",
  "a patch changes a compressed answer at the end of a redirect, and keeps its cookies",
  "a patch that does not fit leaves the answer, with a warning",
  "headers take variables, reach a mock's server, and outlast the mock",
  "an Android phone says so in its client hints, in another site's frame too",
  "an iPhone's hints agree with its user agent",
  "a phone's popup fills its screen",
  "keys of the number pad, the right hand and the media row",
  "media and the user agent are emulated, and a step changes only what it names",
  "scroll, drag and tap hold modifiers, and only for their step",
  "files are dropped into a frame",
  "files reach a zone that appears as they come in, and a file input",
  "files are not dropped where nothing accepts them",
  "emulation reaches cross-site frames and popups from their first script",
  "a phone pictures the right area of a wide right-to-left page",
  "a phone's viewport has the screen's size, whatever the page's",
  "an HTML5 drag that nothing takes is warned of",
  "a list that takes every drop must show what it accepted",
  "a folder input takes a folder",
  "pictures show the right area with writing-mode:horizontal-tb;direction:rtl",
  "pictures show the right area with writing-mode:vertical-rl;direction:ltr",
  "pictures show the right area with writing-mode:vertical-rl;direction:rtl",
  "pictures show the right area with writing-mode:vertical-lr;direction:rtl",
  "pictures show the right area with writing-mode:sideways-lr;direction:ltr",
];

/** These are not run in Firefox, each for its reason. */
export const DIFFERENT: Record<string, string> = {
  "console gives entries by level and kind":
    "Firefox fills in %s itself and splits the text at %c, and gives no length for an inner list",
  "teardown is not blocked by a script without end": "BiDi cannot stop a script",
  "a step that ended while the page was blocked neither takes the focus nor swallows later keys":
    "Firefox answers calls during a synchronous request",
  "type sends each key as a keyboard would": "the page also hears the Shift key that a capital letter needs",
  "a page cannot tell how little of it is drawn": "outerWidth is the real window's, and all of the page is drawn",
  "a snapshot lists what is clickable without a role": "Firefox cannot list an element's listeners",
  "an editor's whole text is replaced through an EditContext": "Firefox has no EditContext",
  "a locale leaves the browser's own hints": "Firefox sends no client hints",
  "a popup has the size that it was given, and otherwise the viewport's": "a popup has the viewport's size",
  "a mock reaches what a service worker fetches": "Firefox does not pause a service worker's requests",
  "a page, its frame, its popup and its workers get in":
    "Firefox does not pause the requests of a service worker or a shared worker",
  "console takes the kinds js and all, and the level all": "Firefox logs nothing for a 404",
  "a WebGL canvas is drawn": "Firefox has no WebGL on a machine without a graphics driver",
  "a body that is streamed or left unread": "Firefox holds a second request for a URL back until the first has ended",
  "look and behave as before": "Firefox prints a native function on three lines",
  "still report a failed fetch and a timer's error, in the page's own code":
    "Firefox gives a failed fetch no place in the source",
};
