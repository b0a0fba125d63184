# yaml-language-server: $schema=../schemas/playbook.schema.json
name: A German phone in Tokyo
browsers: [chromium]
emulate: { width: 390, height: 844, mobile: true, touch: true, locale: de-DE, timezone: Asia/Tokyo }
steps:
  - clock: 2030-03-04T14:30:00Z
  - navigate: /teas/sencha
  # The post leaves at 15:00 UTC, which is midnight in Tokyo.
  - assert_text: testid "dispatch"
    regex: ^Nächster Versand. 5\. März 2030.* 00:00$
  - { verb: clock, advance: 1h }
  - assert_text: testid "dispatch"
    contains: 6. März 2030
  - tap: button "Add to basket"
  - assert_text: status
    equals: 1 in your basket
