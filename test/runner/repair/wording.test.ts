import { expect, test } from "vitest";
import { compareNames } from "../../../runner/repair/matching/wording.ts";

const PAIRS = {
  same: "Save/SAVE, E-mail/Email, Next/Next →",
  synonym:
    "Save/Apply changes, Sign in/Log in, Delete/Remove, Add to basket/Put in cart, Colour/Color, Open the invoice/Invoice",
  reworded: "Save/Save note, Add to basket/Add, Basket/Basket (0)",
  unknown: "Save/Obliterate, Sencha/Assam, Pin note/Pin page, Invoice/Void invoice, View note/Shred note",
  opposed: `Save/Delete, Save/Cancel, Save/Don't save, Save/Saved, Save/Saving…, Save/Save and close, Save and send/Save,
    Enable/Disable, Follow/Unfollow, Follow/Following, Unlock/Lock, Sign in/Sign out, Sign in/Sign up, Import/Export,
    Delete/Delete all, Undo delete/Delete, Invoice 7/Invoice 8, Add to basket/Add to wishlist, Next/Previous, Yes/No,
    Accept/Decline, Move up/Move down, Show/Hide, Show details/Hide details, Open/Close, Zoom in/Zoom out, +/-,
    Pay €5/Pay €50, Check in/Check out, Speichern/Löschen, 保存/削除, Select/Deselect, Add/Subtract, Edit/View, Edit note/View note, Save/Save & ship`,
};

test.each(Object.entries(PAIRS))("names that are %s", (likeness, pairs) => {
  const others = pairs.split(/,\s+/).filter((pair) => compareNames(...pair.split("/")) !== likeness);
  expect(others).toEqual([]);
});
