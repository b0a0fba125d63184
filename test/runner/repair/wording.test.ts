import { expect, test } from "vitest";
import { compareNames, onlyCommits } from "../../../runner/repair/matching/wording.ts";

const PAIRS = {
  same: "Save/SAVE, E-mail/Email, Next/Next →",
  synonym:
    "Save/Apply changes, Sign in/Log in, Delete/Remove, Add to basket/Put in cart, Colour/Color, Open the invoice/Invoice",
  reworded: "Save/Save note, Add to basket/Add, Basket/Basket (0)",
  unknown:
    "Save/Obliterate, Sencha/Assam, Pin note/Pin page, Invoice/Quash invoice, View note/Mulch note, Pin/Pinboard, Sales/Weekly reports",
  opposed: `Save/Delete, Save/Cancel, Save/Don't save, Save/Saved, Save/Saving…, Save/Save and close, Save and send/Save,
    Enable/Disable, Follow/Unfollow, Follow/Following, Unlock/Lock, Sign in/Sign out, Sign in/Sign up, Import/Export,
    Delete/Delete all, Undo delete/Delete, Invoice 7/Invoice 8, Add to basket/Add to wishlist, Next/Previous, Yes/No,
    Accept/Decline, Move up/Move down, Show/Hide, Show details/Hide details, Open/Close, Zoom in/Zoom out, +/-,
    Pay €5/Pay €50, Check in/Check out, Speichern/Löschen, 保存/削除, Select/Deselect, Add/Subtract, Edit/View, Edit note/View note, Save/Save & ship,
    Invoice/Void invoice, View note/Shred note, Post/Report post, Message Ada/Message Bob, Send/Send to Bob, Reply/Reply to everyone,
    Add/Add another, Sign in/Sign in with Google, Save/Keep editing, Continue/Continue shopping, Save/Confirm deletion`,
};

test.each(Object.entries(PAIRS))("names that are %s", (likeness, pairs) => {
  const others = pairs.split(/,\s+/).filter((pair) => compareNames(...pair.split("/")) !== likeness);
  expect(others).toEqual([]);
});

test("a field that has gained an owner may be another field", () => {
  const likeness = (now) => compareNames("Name", now, { isField: true });
  expect(["Company name", "Full name"].map(likeness)).toEqual(["unknown", "reworded"]);
});

test.each([
  [
    true,
    "Save/Finish, Create/Save project, Subscribe/Confirm, Place order/Complete purchase, Checkout/Proceed to checkout",
  ],
  [
    false,
    `Send/Save, Save/Publish, Preview/Submit, Delete/Confirm, Save draft/Submit, Save for later/Save, Save and send/Save,
    Save/Continue reading, Save/Continue to payment, Save/Confirm removal, Save/Submit and pay, Add note/Save page`,
  ],
])("it is %s that the new name only submits the form", (commits, pairs) => {
  expect(pairs.split(/,\s+/).filter((pair) => onlyCommits(...pair.split("/")) !== commits)).toEqual([]);
});
