version: "3.1"
nlu:
  - intent: pay
    examples: |
      - pay [Jon](person) from [savings](account)
      - use my [plastic]{"entity": "account", "value": "credit", "role": "source"} now
  - intent: leave
    examples:
      - text: goodbye
  - synonym: credit
    examples: |
      - credit card
  - lookup: person
    examples: |
      - Ann
