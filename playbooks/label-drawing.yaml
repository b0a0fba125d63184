# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Move and colour the shapes of an SVG drawing
tags: [labels]
steps:
  - navigate: /labels
  - drag: img "Seal"
    by: { x: -100 }
  - press: ArrowLeft
    target: img "Seal"
    times: 5
  - assert_attribute: img "Seal"
    name: cx
    equals: 135
  - click: { role: button, name: Dark paper, pressed: false }
  - assert_state: button "Dark paper"
    state: pressed
  - assert_css: { text: Sencha, within: group "Label" }
    name: fill
    equals: rgb(255, 255, 255)
