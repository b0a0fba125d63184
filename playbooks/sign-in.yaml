# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Sign in after a wrong password
tags: [smoke, accounts]
steps:
  - navigate: /account
  - assert_url: /sign-in
  - fill: label "Email"
    text: customer@shop.test
  - fill: label "Password"
    text: not-the-one
  - press: Enter
  - assert_text: alert
    contains: do not match
  - fill: label "Password"
    text: ${password}
  - click: button "Sign in"
  - assert_text: testid "email"
    equals: customer@shop.test
