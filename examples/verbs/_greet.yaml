steps:
  - fill: label "Name"
    text: Hello, ${name}
