// On macOS it is the system that turns keys into editing, and it never sees ours, so each is sent with its commands.
// The names are those of Blink's editor_command_names.h. A chord has its modifiers in alphabetical order.

/** With Shift, each of these extends the selection. */
const MOVES: Record<string, string> = {
  ArrowLeft: "MoveLeft",
  ArrowRight: "MoveRight",
  ArrowUp: "MoveUp",
  ArrowDown: "MoveDown",
  "Alt+ArrowLeft": "MoveWordLeft",
  "Alt+ArrowRight": "MoveWordRight",
  "Meta+ArrowLeft": "MoveToLeftEndOfLine",
  "Meta+ArrowRight": "MoveToRightEndOfLine",
  "Meta+ArrowUp": "MoveToBeginningOfDocument",
  "Meta+ArrowDown": "MoveToEndOfDocument",
};

/** Shift makes no difference to these. */
const DELETIONS: Record<string, string> = {
  Backspace: "DeleteBackward",
  Delete: "DeleteForward",
  "Alt+Backspace": "DeleteWordBackward",
  "Alt+Delete": "DeleteWordForward",
  "Meta+Backspace": "DeleteToBeginningOfLine",
};

function withAndWithoutShift(table: Record<string, string>, shiftedEnding: string): Record<string, string[]> {
  const rows = Object.entries(table).flatMap(([chord, command]): [string, string[]][] => [
    [chord, [command]],
    [chord.replace(/\w+$/, "Shift+$&"), [command + shiftedEnding]],
  ]);
  return Object.fromEntries(rows);
}

export const MAC_COMMANDS: Record<string, string[]> = {
  ...withAndWithoutShift(MOVES, "AndModifySelection"),
  ...withAndWithoutShift(DELETIONS, ""),
  // The first step lets a caret that is already at the edge of a paragraph go on to the next.
  "Alt+ArrowUp": ["MoveBackward", "MoveToBeginningOfParagraph"],
  "Alt+ArrowDown": ["MoveForward", "MoveToEndOfParagraph"],
  "Alt+Shift+ArrowUp": ["MoveBackwardAndModifySelection", "MoveToBeginningOfParagraphAndModifySelection"],
  "Alt+Shift+ArrowDown": ["MoveForwardAndModifySelection", "MoveToEndOfParagraphAndModifySelection"],
  "Shift+Home": ["MoveToBeginningOfDocumentAndModifySelection"],
  "Shift+End": ["MoveToEndOfDocumentAndModifySelection"],
  "Meta+a": ["SelectAll"],
  "Meta+c": ["Copy"],
  "Meta+x": ["Cut"],
  "Meta+v": ["Paste"],
  "Meta+z": ["Undo"],
  "Meta+Shift+Z": ["Redo"],
};
