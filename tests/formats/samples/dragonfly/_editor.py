from dragonfly import Grammar, Key, MappingRule


class Editor(MappingRule):
    mapping = {"tab close": Key("c-w"), "tab clone": Key("c-k")}  # noqa: RUF012


grammar = Grammar("editor")
grammar.add_rule(Editor())
grammar.load()
