"""The syntax tree of a speech grammar, its weights, and the rule for what competes."""
