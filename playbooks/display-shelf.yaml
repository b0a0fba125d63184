# yaml-language-server: $schema=../schemas/playbook.schema.json
name: The display shelf
login: editor
steps:
  - navigate: /inventory?shelf=display
tests:
  - name: Lists its tea
    steps:
      - assert_texts: rowheader
        equals: ["${displayed}"]
  - name: Keeps a tea when the question is dismissed
    steps:
      - click: button "Delete"
      - dialog: dismiss
      - reload
      - assert_visible: rowheader "${displayed}"
