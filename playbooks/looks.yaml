# yaml-language-server: $schema=../schemas/playbook.schema.json
name: The tea page looks right and is accessible
steps:
  - navigate: /teas/earl-grey
  # A picture with no text in it does not depend on the machine's fonts.
  - assert_screenshot: tin
    target: svg
  - assert_snapshot: header
    target: banner
  - assert_accessible:
