# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Search and filter the teas
description: The list hydrates late. The config's `ready` holds the first action back until it has.
tags: [smoke]
steps:
  - navigate: /
  - select: combobox "Kind"
    option: Green
  - assert_count: ${targets.teas}
    equals: 2
  - type: searchbox "Search"
    text: jas
  - assert_text: testid "price"
    equals: €14.80
  - click: button "Add to basket"
  - assert_text: status
    equals: 1 in your basket
  - screenshot:
