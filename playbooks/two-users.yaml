# yaml-language-server: $schema=../schemas/playbook.schema.json
name: A customer and the staff talk live
login: customer
users: { staff: editor }
steps:
  - navigate: /support/${unique}
  - fill: label "Message"
    text: Is the Assam malty?
  - click: button "Send"

  - { navigate: "/support/${unique}", as: staff }
  - { wait_text: "customer: Is the Assam malty?", as: staff }
  - { fill: label "Message", text: Very., as: staff }
  - { click: button "Send", as: staff }

  - assert_text: log "Conversation"
    contains: "editor: Very."
