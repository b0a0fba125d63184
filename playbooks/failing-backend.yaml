# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Recover when the stock service fails
steps:
  - mock: "**/api/stock"
    status: 503
    times: 1
  - navigate: /
  - assert_text: alert
    contains: We cannot check the stock
  - click: button "Try again"
  - assert_state: button "Sold out"
    state: disabled
  - assert_hidden: alert
