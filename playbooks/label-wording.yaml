# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Write in a code editor, and copy and paste
tags: [labels]
steps:
  - navigate: /labels
  - fill: testid "wording"
    text: |-
      {tea} for Ada
        ({grams} g
  - assert_texts: svg text
    equals: [Sencha for Ada, (100 g]
  - paste: textbox "Wording"
    text: ", loose)"
  - click: button "Copy the wording"
  - assert_clipboard:
    equals: |-
      Sencha for Ada
        (100 g, loose)
