# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Import a file, delete a row, export the rest
tags: [inventory]
login: editor
steps:
  - navigate: /inventory?shelf=${unique}
  - upload: label "Import a CSV file"
    files: _data/new-teas.csv
  - click: { role: button, name: Delete, within: { role: row, has_text: Hojicha } }
  - dialog: accept
    equals: Delete Hojicha?
  - assert_count: rowheader
    equals: 2
  - download: link "Export"
    capture: file
  - assert_that: ${file.name}
    equals: inventory.csv
  - assert_that: ${file.text}
    contains: Darjeeling,1250
    not_contains: Hojicha
