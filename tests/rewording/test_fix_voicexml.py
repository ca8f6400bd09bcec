PAGE = """<vxml version="2.1" xml:lang="en-US">
<menu><choice next="#a">start service</choice><choice next="#b">stop service</choice></menu>
<form><field name="door"><grammar src="door.jsgf"/></field></form>
</vxml>"""


def test_a_page_and_its_grammars_are_edited_until_the_lint_passes(write, run):
    page = write("main.vxml", PAGE)
    write("door.jsgf", "#JSGF V1.0;\ngrammar door;\npublic <a> = lock it {L} | unlock it {U};\n")
    assert run("check", page).exit_code == 1
    run("fix", page, "--write")
    assert run("check", page).exit_code == 0
