language: en
lists:
  flavour: [mint, lemon]
data:
  - "brew [some] {flavour} tea"
  - "stop the kettle"
