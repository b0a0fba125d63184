# yaml-language-server: $schema=../schemas/playbook.schema.json
name: A tea that is sold out cannot be bought
browsers: [chromium]
steps:
  - mock: "**/api/stock"
    pass: true
    patch: { soldOut: [sencha, assam] }
  - navigate: /
  - assert_count: button "Sold out"
    equals: 2
  - unmock: "**/api/stock"
  - reload
  - assert_request: "**/api/stock"
    since: action
    pick: response.json.soldOut
    equals: [rooibos]
  - assert_count: button "Sold out"
    equals: 1
