language: en
intents:
  LightsOn:
    data:
      - sentences:
          - "<please> {room} lights on"
  LightsOff:
    data:
      - sentences:
          - "{room} lights (off|out)"
expansion_rules:
  please: "[please]"
lists:
  room:
    values: [kitchen, hall]
