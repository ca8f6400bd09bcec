context:
  expressions:
    order:
      - "(@polite) [bring, get] me $pv.SingleDigitInteger:count $drink:drink"
    dim:
      - lights (down)
        to $pv.Percent:level
  slots:
    drink:
      - coffee
      - toffee
  macros:
    polite:
      - please
      - could you
