# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Draw on a canvas
tags: [labels]
steps:
  - navigate: /labels
  - { mouse: down, target: img "Signature", position: { x: 20, y: 20 } }
  - key_down: Shift
  - { mouse: move, by: { x: 200, y: 40 } }
  - mouse: up
  - key_up: Shift
  # Shift kept the line level, so there is ink at its height and none where the mouse ended.
  - eval: args.map(([x, y]) => element.getContext("2d").getImageData(x, y, 1, 1).data[3])
    target: img "Signature"
    args: [[210, 20], [210, 58]]
    poll: true
    equals: [255, 0]
