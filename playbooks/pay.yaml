# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Pay in the provider's frame
tags: [smoke, checkout]
login: customer
steps:
  - include: _steps/fill-checkout.yaml
  - check: checkbox "Wrap as a gift"
  # These two controls are in a frame from another site. Targets find them all the same.
  - fill: label "Card number"
    text: 4242424242424242
  - click: button "Pay"
  - assert_visible: heading "Thank you"
  - assert_request: "**/api/orders"
    method: POST
    since: action
    pick: json
    expect: { toMatchObject: { postcode: "01067", gift: true, basket: { sencha: 1 } } }
  - click: link "Open the invoice"
  - select_page: /invoices/
  - wait_text: The corner café paid €9.50
