# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Drop a file
browsers: [chromium]
tags: [labels]
steps:
  - navigate: /labels
  - drop: text "Drop your photos here"
    files: _data/leaf.svg
  - assert_texts: { role: listitem, within: list "Photos" }
    equals: [leaf.svg]
