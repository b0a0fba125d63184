# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Seed by API, edit on screen, verify by API
tags: [inventory]
login: editor
steps:
  - request: /api/items?shelf=${unique}
    method: POST
    json: { name: Genmaicha, cents: 800 }
  - navigate: /inventory?shelf=${unique}
  - click: { role: link, name: Edit, within: { role: row, has_text: Genmaicha } }
  - fill: label "Price in euros"
    text: 8.50
  - click: button "Save"
  - assert_visible: cell "€8.50"
  - request: /api/items?shelf=${unique}
    pick: json.0.cents
    equals: 850
teardown:
  - request: /api/items?shelf=${unique}
    method: DELETE
