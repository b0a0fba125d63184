# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Get past a password and a one-time code
tags: [accounts]
http:
  auth: { username: trader, password: "${password}" }
steps:
  - navigate: /wholesale
  - totp: NNSXI5DMMUWWC3TEFVWGKYLG
    capture: code
  - fill: label "Code from your app"
    text: ${code}
  - click: button "Continue"
  - assert_text: h1
    equals: A third off every case
