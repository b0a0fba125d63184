# Puts a tin of Sencha in the basket and fills in where it goes.
steps:
  - navigate: /teas/sencha
  - click: button "Add to basket"
  - click: link "Basket"
  - fill: label "Name"
    text: The corner café
  - fill: label "Postcode"
    text: 01067
  - select: combobox "Country"
    option: Germany
