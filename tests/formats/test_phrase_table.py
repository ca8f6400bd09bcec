import contextlib
import random
import zipfile

import pytest

import confusekit
from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar


def entries(path, **options):
    return [
        (command.body.text, command.intent) for command in load_grammar(path, **options).commands
    ]


@pytest.mark.parametrize(
    "content",
    [
        "phrase,intent\nlights on,on\nbright,on\nstop,halt\n",
        "\ufeffPhrases;Intent\r\nlights on;on\r\n;\r\nbright;on\r\nstop;halt",
        "sep=;\ntext;label\nlights on;on\nbright;on\nstop;halt\n",
        "Phrases,,\nMay 2026,,\n\nid,Action,Command\n1,on,lights on\n2,on,bright\n3,halt,stop\n",
        "Satz,intent\nlights on,on\nbright,on\nstop,halt\n",
        "lights on\ton\nbright\ton\nstop\thalt\n",
        "on,lights on\non,bright\nhalt,stop\n",
        ",lights on,on,\n,bright,on,\n,stop,halt,\n",
        "phrase\tintent\nlights on\ton\nbright\ton\nstop\thalt\n".encode("utf-16"),
    ],
)
def test_layouts_of_one_table_agree(write, content):
    assert entries(write("t.csv", content)) == [
        ("lights on", "on"),
        ("bright", "on"),
        ("stop", "halt"),
    ]


@pytest.mark.parametrize("top", ["", "phrase\n", "Command\n", "My list\n\nPhrase\n"])
def test_one_column_keeps_phrases_that_look_like_headings(write, top):
    path = write("t.csv", f'{top}"yes, please"\ntext\nname\n')
    assert entries(path) == [("yes, please", "yes, please"), ("text", "text"), ("name", "name")]


def test_a_first_row_that_looks_like_a_heading_is_kept(write):
    path = write("t.csv", "text,send_text\ncall,make_call\n")
    assert entries(path) == [("text", "send_text"), ("call", "make_call")]


def test_an_empty_intent_means_the_phrase_and_lines_are_kept(write):
    commands = load_grammar(write("t.tsv", "phrase\tintent\n\nyes\tok\nno\n")).commands
    assert [(c.intent, c.position.line) for c in commands] == [("ok", 3), ("no", 4)]


def test_columns_that_are_passed_over_are_noted(write):
    grammar = load_grammar(write("t.csv", "command,remarks\nstop,urgent\n"))
    assert grammar.notes == ("t.csv: phrases from 'command'; not read: 'remarks'",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\nd,e,f\n", "1: it is not clear what these 3 columns hold"),
        ("My list\nyes,ok\nno,not ok\n", "1: this row has one cell, but line 2 has two"),
        ("1,yes\n2,no\n", "1: the first column may hold phrases or row numbers"),
        ("phrase\nyes, please\n", "2: this row has more cells than the header"),
        ("Open,lift it\nClose,left it\n", "1: either column may hold the phrases"),
        ("command,example\nfan on,when it is hot\n", "1: the phrases may be under 'command' or"),
        ("phrase,intent\n,ok\n", "2: this row has no phrase"),
        ("id,intent,note\n1,a,b\n", "1: no column holds phrases"),
        ('phrase,intent\n"yes,ok\n', "2: not valid CSV"),
    ],
)
def test_an_ambiguous_table_is_refused(write, content, message):
    with pytest.raises(InputError, match=rf"t\.csv:{message}"):
        load_grammar(write("t.csv", content))


@pytest.mark.parametrize(
    "content",
    [
        "intent,phrase,phrase,phrase\nup,raise,lift it,higher\ndown,lower,,\n",
        "Intent,Utterance 1,Utterance 2,Utterance 3\nup,raise,lift it,higher\ndown,lower\n",
        'phrase,Other synonyms,intent\nraise,"lift it; higher",up\nlower,,down\n',
        'intent,phrases\nup,"raise\nlift it\nhigher"\ndown,lower\n',
    ],
)
def test_every_column_of_phrases_is_read(write, content):
    commands = load_grammar(write("t.csv", content)).commands
    said = [("raise", "up"), ("lift it", "up"), ("higher", "up"), ("lower", "down")]
    assert [(command.body.text, command.intent) for command in commands] == said
    for command in commands:
        _, line, column = command.body.position
        assert content.split("\n")[line - 1][column - 1 :].startswith(command.body.text)


@pytest.mark.parametrize("header", ["Command,Category", "phrase,keyword"])
def test_a_category_is_no_intent(write, header):
    path = write("t.csv", f"{header}\nfan on,Air\nfan off,Air\n")
    assert entries(path) == [("fan on", "fan on"), ("fan off", "fan off")]


@pytest.mark.parametrize(
    "content", ["phrase\tintent\nlift it\tup\n", "phrase,intent\nlift it,up\n", "lift it\tup\n"]
)
def test_a_table_saved_as_text(write, content):
    assert entries(write("t.txt", content.encode("utf-16"))) == [("lift it", "up")]


@pytest.mark.parametrize(
    ("top", "columns"),
    [
        ("Liste\nNr,Zweck,Satz\n", ["phrase=satz", "intent=Zweck"]),
        ("Nr,Zweck,Satz\n", ["phrase=Satz", "intent=2"]),
        ("id,intent,words\n", ["phrase=3", "intent=2"]),
        ("", ["phrase=3", "intent=2"]),
    ],
)
def test_columns_can_be_named(write, top, columns):
    assert entries(write("t.csv", f"{top}1,up,lift it\n"), columns=columns) == [("lift it", "up")]


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("phrase=Sats", "did you mean 'satz'"),
        ("phrase=3", "from 1 to 2"),
        ("intent=1", "needs a phrase"),
        ("frase=1", "did you mean 'phrase'"),
    ],
)
def test_a_wrong_column_is_refused(write, column, message):
    with pytest.raises(InputError, match=message):
        load_grammar(write("t.csv", "Satz,Zweck\na,b\n"), columns=[column])


def workbook(write, sheets, after_data=""):
    """The least that is an .xlsx file. A sheet maps cell names to text or numbers."""
    rel = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    with zipfile.ZipFile(path := write("t.xlsx", b""), "w") as book:
        names = "".join(f'<sheet name="{n}" sheetId="1" r:id="{n}"/>' for n in sheets)
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{rel}"><sheets>{names}</sheets></workbook>'
        )
        link = '<Relationship Id="{0}" Type="' + rel + '/{1}" Target="{2}"/>'
        top = link.format("w", "officeDocument", "xl/workbook.xml")
        book.writestr("_rels/.rels", f"<Relationships>{top}</Relationships>")
        links = "".join(link.format(n, "worksheet", f"worksheets/{n}.xml") for n in sheets)
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, cells in sheets.items():
            data = "".join(
                f'<c r="{at}" t="{"str" if isinstance(value, str) else "n"}"><v>{value}</v></c>'
                for at, value in cells.items()
            )
            content = f"<worksheet><sheetData><row>{data}</row></sheetData>{after_data}</worksheet>"
            book.writestr(f"xl/worksheets/{name}.xml", content)
    return path


def test_a_workbook_with_merged_intents_and_numbers(write):
    cells = {"B2": "Intent", "C2": "Phrase", "B3": "help", "C3": "emergency", "C4": 112}
    path = workbook(
        write, {"One": cells, "Empty": {}}, '<mergeCells><mergeCell ref="B3:B4"/></mergeCells>'
    )
    assert entries(path) == [("emergency", "help"), ("112", "help")]
    assert load_grammar(path).commands[1].position == ("t.xlsx", 4, 3)


def test_every_sheet_is_read(write):
    grammar = load_grammar(workbook(write, {"Fan": {"A1": "fan on"}, "Lamp": {"A2": "lamp on"}}))
    assert [str(c.position) for c in grammar.commands] == ["t.xlsx/Fan:1", "t.xlsx/Lamp:2"]


def test_a_sheet_of_remarks_beside_headed_ones_is_named(write):
    sheets = {"About": {"A1": "Draft", "C2": "v2"}, "Fan": {"A1": "phrase", "A2": "fan on"}}
    grammar = load_grammar(workbook(write, sheets))
    assert [command.intent for command in grammar.commands] == ["fan on"]
    assert grammar.notes[0].startswith("t.xlsx/About: not read")


def test_an_opendocument_table(write):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in (("phrase", "intent"), ("lift it", "up"))
    )
    with zipfile.ZipFile(path := write("t.ods", b""), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<table:table table:name="One">{rows}</table:table>')
    assert entries(path) == [("lift it", "up")]


def test_a_broken_or_huge_workbook_is_refused(write):
    with pytest.raises(InputError, match="spans more than"):
        load_grammar(workbook(write, {"One": {"A1": "a", "ZZ99999": "b"}}))
    with pytest.raises(InputError, match=r"t\.xlsx: cannot be read as a spreadsheet"):
        load_grammar(write("t.xlsx", "phrase,intent\n"))


def test_random_tables_are_read_or_refused(write):
    generator, read = random.Random(1), 0
    pieces = ["phrase", "intent", "text", "go", "a_b", "1", *',,,;\t"\n\n\n #']
    for _ in range(500):
        path = write("t.csv", "".join(generator.choices(pieces, k=generator.randrange(12))))
        with contextlib.suppress(InputError):
            read += bool(load_grammar(path).commands)
    assert 50 < read < 500


@pytest.mark.parametrize(
    "text",
    [
        "1. fan on\n2. fan off\n",
        "1) fan on\n10) fan off\n",
        "fan on, fan off, stop\n",
        "fan on,fan_start\nfan off,fan_stop\n",
        "robot: fan on\nrobot: fan off\n",
        "fan on, please\nfan off, please\n",
    ],
)
def test_a_text_file_as_people_type_it_is_compared(write, text):
    [problem] = confusekit.check(write("commands.txt", text)).problems
    line = text.splitlines()[problem.position.line - 1]
    assert line[problem.position.column - 1 :].startswith(("fan o", "robot"))
    assert '"off"' in problem.message


@pytest.mark.parametrize("sign", [": ", " = ", " -> "])
def test_labelled_lines_are_refused(write, run, sign):
    result = run("check", write("commands.txt", f"start{sign}fan on\nhalt{sign}fan off\n"))
    assert result.exit_code == 2
    assert "commands.txt:1: each line has two sides" in result.stderr


def test_amounts_and_templates_do_not_make_a_table(write):
    grammar = confusekit.load_grammar(write("a.txt", "pay 1,000\nfan (on|off)\n"))
    assert [command.intent for command in grammar.commands] == ["pay 1,000", "fan (on|off)"]
    assert "a.txt:2: a phrase list has no templates" in grammar.notes[0]
