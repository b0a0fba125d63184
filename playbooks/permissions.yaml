# yaml-language-server: $schema=../schemas/playbook.schema.json
name: Permissions
tags: [accounts]
each: _data/permissions.csv
steps:
  - request: /sign-in
    method: POST
    form: { email: "${role}@shop.test", password: "${password}" }
  - navigate: ${page}
    status: ${status}
  - assert_text: h1
    equals: ${heading}
