# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Sign in by a mailed link, once
tags: [accounts]
steps:
  - set: { email: "guest-${unique}@shop.test" }
  - navigate: /sign-in
  - fill: label "Email"
    text: ${email}
  - click: button "Mail me a link"
  - request: /api/mail/${email}
    poll: true
    pick: json.newest.link
    contains: /links/
    capture: link
  - navigate: ${link}
  - assert_text: testid "email"
    equals: ${email}
  - navigate: ${link}
    status: 410
