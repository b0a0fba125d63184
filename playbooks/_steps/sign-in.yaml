# Signs in on screen. Takes: role.
steps:
  - navigate: /sign-in
  - fill: label "Email"
    text: ${role}@shop.test
  - fill: label "Password"
    text: ${password}
  - click: button "Sign in"
  - assert_text: testid "role"
    equals: ${role}
