# yaml-language-server: $schema=../schemas/playbook.schema.json
name: A visitor whose session has ended signs in again
tags: [accounts]
login: customer
steps:
  - navigate: /account
  - cookies: visit
    pick: "0"
    expect: { toMatchObject: { http_only: true, same_site: Lax } }
  - clear_cookies: visit
  - reload
  - assert_url: /sign-in
  - set_cookie: visit
    value: of-long-ago
  - navigate: /account
  - assert_url: /sign-in
