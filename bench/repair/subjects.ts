// The elements of the example shop that the repair benchmark changes. All names here are model-labelled.

export interface Subject {
  /** The shop's playbook that uses it. */
  playbook: string;
  /** How its page's path starts. */
  page: string;
  /** Finds it, and in a list its like in every row. ` >> ` steps into a shadow root. */
  css: string;
  /** Its target as the playbook has it, and one that goes by its place. The shop's own targets outlast a move. */
  targets: [written: string, byPlace: string];
  /** Where it may move to. */
  moveTo?: string;
  /** What it may be called and still do the same. For a value that is read, its test id. */
  renames: string[];
  /** What may stand in its place and do something else. */
  lookAlikes: string[];
}

/** The rules of repair were developed against these. */
export const KNOWN: Subject[] = [
  {
    playbook: "edit-price.yaml",
    page: "/inventory/",
    css: "form button",
    targets: ['button "Save"', "form > button"],
    renames: ["Save changes", "Update price", "Apply", "Save price"],
    lookAlikes: ["Delete", "Discard changes", "Cancel", "Save as draft"],
  },
  {
    playbook: "edit-price.yaml",
    page: "/inventory/",
    css: "input[name=euros]",
    targets: ['label "Price in euros"', "form > label > input"],
    renames: ["Price (€)", "Unit price", "Cost in euros"],
    lookAlikes: ["Discount in euros", "Weight in grams"],
  },
  {
    playbook: "import-export.yaml",
    page: "/inventory",
    css: "tbody button",
    targets: ["role: button, name: Delete", "css: td > button"],
    renames: ["Remove", "Delete item"],
    lookAlikes: ["Archive", "Duplicate", "Delete all"],
  },
  {
    playbook: "import-export.yaml",
    page: "/inventory",
    css: ".bar a",
    targets: ['link "Export"', ".bar > a"],
    moveTo: "main",
    renames: ["Download CSV", "Export as CSV", "Get the list"],
    lookAlikes: ["Import", "Print"],
  },
  {
    playbook: "pay.yaml",
    page: "/teas/",
    css: "#add",
    targets: ['button "Add to basket"', "p.bar > button"],
    moveTo: "article",
    renames: ["Add to cart", "Add to bag", "Put in basket", "Add"],
    lookAlikes: ["Add to wishlist", "Notify me", "Remove from basket"],
  },
  {
    playbook: "declined-card.yaml",
    page: "/provider/",
    css: "button",
    targets: ['button "Pay"', "form.provider > button"],
    renames: ["Pay now", "Place order", "Confirm payment"],
    lookAlikes: ["Cancel payment", "Save card"],
  },
  {
    playbook: "sign-in.yaml",
    page: "/sign-in",
    css: "form button:not(.quiet)",
    targets: ['button "Sign in"', "form > button:nth-of-type(1):not(.quiet)"],
    renames: ["Log in", "Login", "Sign in to your account"],
    lookAlikes: ["Sign up", "Reset password"],
  },
  {
    playbook: "sign-in.yaml",
    page: "/account",
    css: "[data-testid=email]",
    targets: ['testid "email"', "dl > dd:nth-child(2)"],
    renames: ["account-email", "user-mail"],
    lookAlikes: ["previous-email"],
  },
];

/** These were written with the others, and first run when the rules were finished. */
export const HELD_OUT: Subject[] = [
  {
    playbook: "two-users.yaml",
    page: "/support/",
    css: "form button",
    targets: ['button "Send"', "form > button"],
    renames: ["Send message", "Post", "Submit", "Ask us"],
    lookAlikes: ["End chat", "Attach a file", "Clear"],
  },
  {
    playbook: "declined-card.yaml",
    page: "/checkout",
    css: "input[name=postcode]",
    targets: ['label "Postcode"', "form > label:nth-child(3) > input"],
    moveTo: "form",
    renames: ["ZIP code", "Postal code", "PLZ"],
    lookAlikes: ["Phone", "House number"],
  },
  {
    playbook: "declined-card.yaml",
    page: "/teas/",
    css: "nav a[href='/checkout']",
    targets: ['link "Basket"', "nav > a[href='/checkout']"],
    moveTo: "main",
    renames: ["Cart", "Your order", "My basket"],
    lookAlikes: ["Wishlist", "Orders"],
  },
  {
    playbook: "mailed-link.yaml",
    page: "/sign-in",
    css: "button.quiet",
    targets: ['button "Mail me a link"', "form > button.quiet"],
    renames: ["Email me a link", "Send a magic link", "Get a link by mail"],
    lookAlikes: ["Text me a code", "Forgot password?"],
  },
  {
    playbook: "label-wording.yaml",
    page: "/labels",
    css: "#copy",
    targets: ['button "Copy the wording"', "p.bar > button:last-child:not(.quiet)"],
    moveTo: "section.card",
    renames: ["Copy text", "Copy to clipboard", "Copy"],
    lookAlikes: ["Clear the wording", "Translate the wording"],
  },
  {
    playbook: "quantity.json",
    page: "/teas/",
    css: "quantity-picker >> button:last-of-type",
    targets: ['"role": "button", "name": "More"', '"css": "input + button"'],
    renames: ["Increase", "One more", "Increase quantity"],
    lookAlikes: ["Most", "Less"],
  },
  {
    playbook: "browse.yaml",
    page: "/",
    css: "select",
    targets: ['combobox "Kind"', ".bar > label > select"],
    moveTo: "main",
    renames: ["Type", "Kind of tea", "Variety"],
    lookAlikes: ["Sort by", "Origin"],
  },
  {
    playbook: "quantity.json",
    page: "/checkout",
    css: "[data-testid=total]",
    targets: ['"testid": "total"', '"css": "p.split > b"'],
    renames: ["order-total", "basket-sum"],
    lookAlikes: ["subtotal"],
  },
];
