# yaml-language-server: $schema=../schemas/playbook.schema.json
name: The basket adds up recorded prices
tags: [checkout]
steps:
  - mock: "**/api/teas"
    har: _data/teas.har
  - init_script: 'localStorage.basket = JSON.stringify({ sencha: 2, assam: 1 })'
  - navigate: /checkout
  - assert_text: testid "total"
    equals: €26.20
