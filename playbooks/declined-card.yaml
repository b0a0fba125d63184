# yaml-language-server: $schema=../schemas/playbook.schema.json
name: A declined card places no order
tags: [checkout]
steps:
  - include: _steps/fill-checkout.yaml
  - fill: label "Card number"
    text: 4000 0000 0000 0002
  - click: button "Pay"
  - assert_text: alert
    equals: Your card was declined.
  - assert_request: "**/api/orders"
    times: 0
