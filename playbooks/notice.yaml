# yaml-language-server: $schema=../schemas/playbook.schema.json
name: A notice reaches the news page
each: [{ notice: Closed on Monday }, { notice: The first flush is in }]
login: editor
locks: [notice]
overlays:
  - when: dialog "Join our newsletter"
    steps:
      - click: button "No thanks"
steps:
  - request: /api/notice
    method: PUT
    json: { text: "${notice}" }
  - retry:
      - navigate: /news
      - text: testid "notice"
        equals: ${notice}
  - click: link "See the teas"
  - assert_title: Loose-leaf tea
teardown:
  - request: /api/notice
    method: DELETE
